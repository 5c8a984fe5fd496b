--- !Passed
Pass:            inline
Name:            Inlined
DebugLoc:        { File: filter.c, Line: 8, Column: 22 }
Function:        filter_smooth
Args:
  - String:          ''''
  - Callee:          tone_clamp
    DebugLoc:        { File: './tone.h', Line: 10, Column: 0 }
  - String:          ''' inlined into '''
  - Caller:          filter_smooth
    DebugLoc:        { File: filter.c, Line: 4, Column: 0 }
  - String:          ''''
  - String:          ' with '
  - String:          '(cost='
  - Cost:            '-15025'
  - String:          ', threshold='
  - Threshold:       '487'
  - String:          ')'
  - String:          ' at callsite '
  - String:          filter_smooth
  - String:          ':'
  - Line:            '4'
  - String:          ':'
  - Column:          '22'
  - String:          ';'
...
--- !Passed
Pass:            inline
Name:            Inlined
DebugLoc:        { File: filter.c, Line: 23, Column: 26 }
Function:        filter_halve
Args:
  - String:          ''''
  - Callee:          blend
    DebugLoc:        { File: filter.c, Line: 14, Column: 0 }
  - String:          ''' inlined into '''
  - Caller:          filter_halve
    DebugLoc:        { File: filter.c, Line: 19, Column: 0 }
  - String:          ''''
  - String:          ' with '
  - String:          '(cost='
  - Cost:            '-15025'
  - String:          ', threshold='
  - Threshold:       '337'
  - String:          ')'
  - String:          ' at callsite '
  - String:          filter_halve
  - String:          ':'
  - Line:            '4'
  - String:          ':'
  - Column:          '26'
  - String:          ';'
...
--- !Analysis
Pass:            loop-vectorize
Name:            NonReductionValueUsedOutsideLoop
DebugLoc:        { File: filter.c, Line: 6, Column: 5 }
Function:        filter_smooth
Args:
  - String:          'loop not vectorized: '
  - String:          value that could not be identified as reduction is used outside the loop
...
--- !Missed
Pass:            loop-vectorize
Name:            MissedDetails
DebugLoc:        { File: filter.c, Line: 6, Column: 5 }
Function:        filter_smooth
Args:
  - String:          loop not vectorized
...
--- !Analysis
Pass:            loop-vectorize
Name:            NonReductionValueUsedOutsideLoop
DebugLoc:        { File: filter.c, Line: 22, Column: 5 }
Function:        filter_halve
Args:
  - String:          'loop not vectorized: '
  - String:          value that could not be identified as reduction is used outside the loop
...
--- !Missed
Pass:            loop-vectorize
Name:            MissedDetails
DebugLoc:        { File: filter.c, Line: 22, Column: 5 }
Function:        filter_halve
Args:
  - String:          loop not vectorized
...
--- !Missed
Pass:            slp-vectorizer
Name:            NotBeneficial
Function:        filter_halve
Args:
  - String:          'List vectorization was possible but not beneficial with cost '
  - Cost:            '0'
  - String:          ' >= '
  - Treshold:        '0'
...
