--- !Passed
Pass:            inline
Name:            Inlined
DebugLoc:        { File: mix.c, Line: 13, Column: 18 }
Function:        mix_add
Args:
  - String:          ''''
  - Callee:          tone_clamp
    DebugLoc:        { File: './tone.h', Line: 10, Column: 0 }
  - String:          ''' inlined into '''
  - Caller:          mix_add
    DebugLoc:        { File: mix.c, Line: 10, Column: 0 }
  - String:          ''''
  - String:          ' with '
  - String:          '(cost='
  - Cost:            '-15025'
  - String:          ', threshold='
  - Threshold:       '487'
  - String:          ')'
  - String:          ' at callsite '
  - String:          mix_add
  - String:          ':'
  - Line:            '3'
  - String:          ':'
  - Column:          '18'
  - String:          ';'
...
--- !Analysis
Pass:            loop-vectorize
Name:            NoCFGForSelect
DebugLoc:        { File: mix.c, Line: 15, Column: 13 }
Function:        mix_add
Args:
  - String:          'loop not vectorized: '
  - String:          Control flow cannot be substituted for a select
...
--- !Analysis
Pass:            loop-vectorize
Name:            NonReductionValueUsedOutsideLoop
DebugLoc:        { File: mix.c, Line: 11, Column: 5 }
Function:        mix_add
Args:
  - String:          'loop not vectorized: '
  - String:          value that could not be identified as reduction is used outside the loop
...
--- !Analysis
Pass:            loop-vectorize
Name:            CantVectorizeLibcall
DebugLoc:        { File: mix.c, Line: 15, Column: 13 }
Function:        mix_add
Args:
  - String:          'loop not vectorized: '
  - String:          call instruction cannot be vectorized
...
--- !Analysis
Pass:            loop-vectorize
Name:            CantVectorizeInstruction
DebugLoc:        { File: mix.c, Line: 11, Column: 5 }
Function:        mix_add
Args:
  - String:          'loop not vectorized: '
  - String:          instruction cannot be vectorized
...
--- !Missed
Pass:            loop-vectorize
Name:            MissedDetails
DebugLoc:        { File: mix.c, Line: 11, Column: 5 }
Function:        mix_add
Args:
  - String:          loop not vectorized
...
--- !Passed
Pass:            loop-vectorize
Name:            Vectorized
DebugLoc:        { File: mix.c, Line: 21, Column: 5 }
Function:        mix_peak
Args:
  - String:          'vectorized '
  - String:          ''
  - String:          'loop (vectorization width: '
  - VectorizationFactor: '4'
  - String:          ', interleaved count: '
  - InterleaveCount: '2'
  - String:          ')'
...
--- !Missed
Pass:            loop-vectorize
Name:            VectorizationNotBeneficial
DebugLoc:        { File: mix.c, Line: 30, Column: 5 }
Function:        mix_fade_out
Args:
  - String:          the cost-model indicates that vectorization is not beneficial
...
--- !Missed
Pass:            loop-vectorize
Name:            InterleavingNotBeneficial
DebugLoc:        { File: mix.c, Line: 30, Column: 5 }
Function:        mix_fade_out
Args:
  - String:          the cost-model indicates that interleaving is not beneficial
...
