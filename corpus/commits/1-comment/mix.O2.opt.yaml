--- !Passed
Pass:            inline
Name:            Inlined
DebugLoc:        { File: mix.c, Line: 9, Column: 18 }
Function:        mix_add
Args:
  - String:          ''''
  - Callee:          tone_clamp
    DebugLoc:        { File: './tone.h', Line: 10, Column: 0 }
  - String:          ''' inlined into '''
  - Caller:          mix_add
    DebugLoc:        { File: mix.c, Line: 6, Column: 0 }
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
Name:            InterleavingNotBeneficial
DebugLoc:        { File: mix.c, Line: 7, Column: 5 }
Function:        mix_add
Args:
  - String:          the cost-model indicates that interleaving is not beneficial
...
--- !Passed
Pass:            loop-vectorize
Name:            Vectorized
DebugLoc:        { File: mix.c, Line: 7, Column: 5 }
Function:        mix_add
Args:
  - String:          'vectorized '
  - String:          ''
  - String:          'loop (vectorization width: '
  - VectorizationFactor: '8'
  - String:          ', interleaved count: '
  - InterleaveCount: '1'
  - String:          ')'
...
--- !Passed
Pass:            loop-vectorize
Name:            Vectorized
DebugLoc:        { File: mix.c, Line: 15, Column: 5 }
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
DebugLoc:        { File: mix.c, Line: 24, Column: 5 }
Function:        mix_fade_out
Args:
  - String:          the cost-model indicates that vectorization is not beneficial
...
--- !Missed
Pass:            loop-vectorize
Name:            InterleavingNotBeneficial
DebugLoc:        { File: mix.c, Line: 24, Column: 5 }
Function:        mix_fade_out
Args:
  - String:          the cost-model indicates that interleaving is not beneficial
...
