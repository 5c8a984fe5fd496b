--- !Missed
Pass:            inline
Name:            NeverInline
DebugLoc:        { File: patch.c, Line: 14, Column: 33 }
Function:        patch_apply
Args:
  - String:          ''''
  - Callee:          irlens_concrete
    DebugLoc:        { File: './irlens_concrete.h', Line: 13, Column: 0 }
  - String:          ''' not inlined into '''
  - Caller:          patch_apply
    DebugLoc:        { File: patch.c, Line: 9, Column: 0 }
  - String:          ''' because it should never be inlined '
  - String:          '(cost=never)'
  - String:          ': '
  - Reason:          interposable
...
--- !Passed
Pass:            inline
Name:            Inlined
DebugLoc:        { File: patch.c, Line: 24, Column: 22 }
Function:        patch_apply
Args:
  - String:          ''''
  - Callee:          tone_clamp
    DebugLoc:        { File: './tone.h', Line: 10, Column: 0 }
  - String:          ''' inlined into '''
  - Caller:          patch_apply
    DebugLoc:        { File: patch.c, Line: 9, Column: 0 }
  - String:          ''''
  - String:          ' with '
  - String:          '(cost='
  - Cost:            '-15025'
  - String:          ', threshold='
  - Threshold:       '487'
  - String:          ')'
  - String:          ' at callsite '
  - String:          patch_apply
  - String:          ':'
  - Line:            '15'
  - String:          ':'
  - Column:          '22'
  - String:          ';'
...
--- !Analysis
Pass:            loop-vectorize
Name:            LoopContainsUnsupportedSwitch
DebugLoc:        { File: patch.c, Line: 15, Column: 24 }
Function:        patch_apply
Args:
  - String:          'loop not vectorized: '
  - String:          Loop contains an unsupported switch
...
--- !Analysis
Pass:            loop-vectorize
Name:            NonReductionValueUsedOutsideLoop
DebugLoc:        { File: patch.c, Line: 11, Column: 17 }
Function:        patch_apply
Args:
  - String:          'loop not vectorized: '
  - String:          value that could not be identified as reduction is used outside the loop
...
--- !Analysis
Pass:            loop-vectorize
Name:            NonReductionValueUsedOutsideLoop
DebugLoc:        { File: patch.c, Line: 12, Column: 0 }
Function:        patch_apply
Args:
  - String:          'loop not vectorized: '
  - String:          value that could not be identified as reduction is used outside the loop
...
--- !Analysis
Pass:            loop-vectorize
Name:            CantVectorizeLibcall
DebugLoc:        { File: patch.c, Line: 14, Column: 33 }
Function:        patch_apply
Args:
  - String:          'loop not vectorized: '
  - String:          call instruction cannot be vectorized
...
--- !Analysis
Pass:            loop-vectorize
Name:            NoInductionVariable
DebugLoc:        { File: patch.c, Line: 12, Column: 9 }
Function:        patch_apply
Args:
  - String:          'loop not vectorized: '
  - String:          loop induction variable could not be identified
...
--- !Analysis
Pass:            loop-vectorize
Name:            UnsupportedUncountableLoop
DebugLoc:        { File: patch.c, Line: 12, Column: 9 }
Function:        patch_apply
Args:
  - String:          'loop not vectorized: '
  - String:          Cannot vectorize uncountable loop
...
--- !Analysis
Pass:            loop-vectorize
Name:            CantComputeNumberOfIterations
DebugLoc:        { File: patch.c, Line: 12, Column: 9 }
Function:        patch_apply
Args:
  - String:          'loop not vectorized: '
  - String:          could not determine number of loop iterations
...
--- !Missed
Pass:            loop-vectorize
Name:            MissedDetails
DebugLoc:        { File: patch.c, Line: 12, Column: 9 }
Function:        patch_apply
Args:
  - String:          loop not vectorized
...
--- !Missed
Pass:            slp-vectorizer
Name:            NotPossible
Function:        patch_apply
Args:
  - String:          'Cannot SLP vectorize list: vectorization was impossible'
  - String:          ' with available vectorization factors'
...
--- !Missed
Pass:            slp-vectorizer
Name:            NotPossible
DebugLoc:        { File: patch.c, Line: 12, Column: 0 }
Function:        patch_apply
Args:
  - String:          'Cannot SLP vectorize list: vectorization was impossible'
  - String:          ' with available vectorization factors'
...
