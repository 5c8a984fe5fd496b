--- !Missed
Pass:            inline
Name:            NoDefinition
DebugLoc:        { File: pack.c, Line: 13, Column: 22 }
Function:        pack_encode
Args:
  - Callee:          calloc
    DebugLoc:        { File: '/usr/include/stdlib.h', Line: 0, Column: 0 }
  - String:          ' will not be inlined into '
  - Caller:          pack_encode
    DebugLoc:        { File: pack.c, Line: 12, Column: 0 }
  - String:          ' because its definition is unavailable'
...
--- !Passed
Pass:            inline
Name:            Inlined
DebugLoc:        { File: pack.c, Line: 19, Column: 25 }
Function:        pack_encode
Args:
  - String:          ''''
  - Callee:          fold
    DebugLoc:        { File: pack.c, Line: 9, Column: 0 }
  - String:          ''' inlined into '''
  - Caller:          pack_encode
    DebugLoc:        { File: pack.c, Line: 12, Column: 0 }
  - String:          ''''
  - String:          ' with '
  - String:          '(cost='
  - Cost:            '-15020'
  - String:          ', threshold='
  - Threshold:       '337'
  - String:          ')'
  - String:          ' at callsite '
  - String:          pack_encode
  - String:          ':'
  - Line:            '7'
  - String:          ':'
  - Column:          '25'
  - String:          ';'
...
--- !Passed
Pass:            inline
Name:            Inlined
DebugLoc:        { File: pack.c, Line: 43, Column: 17 }
Function:        pack_decode
Args:
  - String:          ''''
  - Callee:          unfold
    DebugLoc:        { File: pack.c, Line: 10, Column: 0 }
  - String:          ''' inlined into '''
  - Caller:          pack_decode
    DebugLoc:        { File: pack.c, Line: 29, Column: 0 }
  - String:          ''''
  - String:          ' with '
  - String:          '(cost='
  - Cost:            '-15010'
  - String:          ', threshold='
  - Threshold:       '337'
  - String:          ')'
  - String:          ' at callsite '
  - String:          pack_decode
  - String:          ':'
  - Line:            '14'
  - String:          ':'
  - Column:          '17'
  - String:          ';'
...
--- !Analysis
Pass:            loop-vectorize
Name:            NonReductionValueUsedOutsideLoop
DebugLoc:        { File: pack.c, Line: 20, Column: 9 }
Function:        pack_encode
Args:
  - String:          'loop not vectorized: '
  - String:          value that could not be identified as reduction is used outside the loop
...
--- !Analysis
Pass:            loop-vectorize
Name:            UnsupportedUncountableLoop
DebugLoc:        { File: pack.c, Line: 20, Column: 9 }
Function:        pack_encode
Args:
  - String:          'loop not vectorized: '
  - String:          Cannot vectorize uncountable loop
...
--- !Missed
Pass:            loop-vectorize
Name:            MissedDetails
DebugLoc:        { File: pack.c, Line: 20, Column: 9 }
Function:        pack_encode
Args:
  - String:          loop not vectorized
...
--- !Missed
Pass:            slp-vectorizer
Name:            NotPossible
DebugLoc:        { File: pack.c, Line: 9, Column: 45 }
Function:        pack_encode
Args:
  - String:          'Cannot SLP vectorize list: vectorization was impossible'
  - String:          ' with available vectorization factors'
...
--- !Missed
Pass:            slp-vectorizer
Name:            NotPossible
DebugLoc:        { File: pack.c, Line: 9, Column: 45 }
Function:        pack_encode
Args:
  - String:          'Cannot SLP vectorize list: vectorization was impossible'
  - String:          ' with available vectorization factors'
...
--- !Missed
Pass:            slp-vectorizer
Name:            NotBeneficial
Function:        pack_encode
Args:
  - String:          'List vectorization was possible but not beneficial with cost '
  - Cost:            '0'
  - String:          ' >= '
  - Treshold:        '0'
...
--- !Missed
Pass:            slp-vectorizer
Name:            NotPossible
DebugLoc:        { File: pack.c, Line: 9, Column: 45 }
Function:        pack_encode
Args:
  - String:          'Cannot SLP vectorize list: vectorization was impossible'
  - String:          ' with available vectorization factors'
...
--- !Analysis
Pass:            loop-vectorize
Name:            RecurrencesInEarlyExitLoop
DebugLoc:        { File: pack.c, Line: 34, Column: 9 }
Function:        pack_decode
Args:
  - String:          'loop not vectorized: '
  - String:          Cannot vectorize early exit loop with reductions or recurrences
...
--- !Missed
Pass:            loop-vectorize
Name:            MissedDetails
DebugLoc:        { File: pack.c, Line: 34, Column: 9 }
Function:        pack_decode
Args:
  - String:          loop not vectorized
...
--- !Missed
Pass:            slp-vectorizer
Name:            NotPossible
Function:        pack_decode
Args:
  - String:          'Cannot SLP vectorize list: vectorization was impossible'
  - String:          ' with available vectorization factors'
...
