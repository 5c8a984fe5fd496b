--- !Missed
Pass:            inline
Name:            NoDefinition
DebugLoc:        { File: selftest.c, Line: 15, Column: 5 }
Function:        add_triangle
Args:
  - Callee:          mix_add
    DebugLoc:        { File: './tone.h', Line: 0, Column: 0 }
  - String:          ' will not be inlined into '
  - Caller:          add_triangle
    DebugLoc:        { File: selftest.c, Line: 12, Column: 0 }
  - String:          ' because its definition is unavailable'
...
--- !Missed
Pass:            inline
Name:            NoDefinition
DebugLoc:        { File: selftest.c, Line: 23, Column: 5 }
Function:        main
Args:
  - Callee:          filter_smooth
    DebugLoc:        { File: './tone.h', Line: 0, Column: 0 }
  - String:          ' will not be inlined into '
  - Caller:          main
    DebugLoc:        { File: selftest.c, Line: 18, Column: 0 }
  - String:          ' because its definition is unavailable'
...
--- !Missed
Pass:            inline
Name:            NoDefinition
DebugLoc:        { File: selftest.c, Line: 24, Column: 5 }
Function:        main
Args:
  - Callee:          mix_fade_out
    DebugLoc:        { File: './tone.h', Line: 0, Column: 0 }
  - String:          ' will not be inlined into '
  - Caller:          main
    DebugLoc:        { File: selftest.c, Line: 18, Column: 0 }
  - String:          ' because its definition is unavailable'
...
--- !Missed
Pass:            inline
Name:            NoDefinition
DebugLoc:        { File: selftest.c, Line: 25, Column: 25 }
Function:        main
Args:
  - Callee:          mix_peak
    DebugLoc:        { File: './tone.h', Line: 0, Column: 0 }
  - String:          ' will not be inlined into '
  - Caller:          main
    DebugLoc:        { File: selftest.c, Line: 18, Column: 0 }
  - String:          ' because its definition is unavailable'
...
--- !Missed
Pass:            inline
Name:            NoDefinition
DebugLoc:        { File: selftest.c, Line: 25, Column: 5 }
Function:        main
Args:
  - Callee:          printf
    DebugLoc:        { File: '/usr/include/stdio.h', Line: 0, Column: 0 }
  - String:          ' will not be inlined into '
  - Caller:          main
    DebugLoc:        { File: selftest.c, Line: 18, Column: 0 }
  - String:          ' because its definition is unavailable'
...
--- !Missed
Pass:            inline
Name:            NoDefinition
DebugLoc:        { File: selftest.c, Line: 27, Column: 26 }
Function:        main
Args:
  - Callee:          filter_halve
    DebugLoc:        { File: './tone.h', Line: 0, Column: 0 }
  - String:          ' will not be inlined into '
  - Caller:          main
    DebugLoc:        { File: selftest.c, Line: 18, Column: 0 }
  - String:          ' because its definition is unavailable'
...
--- !Missed
Pass:            inline
Name:            NoDefinition
DebugLoc:        { File: selftest.c, Line: 29, Column: 23 }
Function:        main
Args:
  - Callee:          pack_encode
    DebugLoc:        { File: './tone.h', Line: 0, Column: 0 }
  - String:          ' will not be inlined into '
  - Caller:          main
    DebugLoc:        { File: selftest.c, Line: 18, Column: 0 }
  - String:          ' because its definition is unavailable'
...
--- !Missed
Pass:            inline
Name:            NoDefinition
DebugLoc:        { File: selftest.c, Line: 30, Column: 34 }
Function:        main
Args:
  - Callee:          pack_decode
    DebugLoc:        { File: './tone.h', Line: 0, Column: 0 }
  - String:          ' will not be inlined into '
  - Caller:          main
    DebugLoc:        { File: selftest.c, Line: 18, Column: 0 }
  - String:          ' because its definition is unavailable'
...
--- !Missed
Pass:            inline
Name:            NoDefinition
DebugLoc:        { File: selftest.c, Line: 31, Column: 24 }
Function:        main
Args:
  - Callee:          bcmp
  - String:          ' will not be inlined into '
  - Caller:          main
    DebugLoc:        { File: selftest.c, Line: 18, Column: 0 }
  - String:          ' because its definition is unavailable'
...
--- !Missed
Pass:            inline
Name:            NoDefinition
DebugLoc:        { File: selftest.c, Line: 32, Column: 5 }
Function:        main
Args:
  - Callee:          free
    DebugLoc:        { File: '/usr/include/stdlib.h', Line: 0, Column: 0 }
  - String:          ' will not be inlined into '
  - Caller:          main
    DebugLoc:        { File: selftest.c, Line: 18, Column: 0 }
  - String:          ' because its definition is unavailable'
...
--- !Missed
Pass:            inline
Name:            NoDefinition
DebugLoc:        { File: selftest.c, Line: 33, Column: 5 }
Function:        main
Args:
  - Callee:          printf
    DebugLoc:        { File: '/usr/include/stdio.h', Line: 0, Column: 0 }
  - String:          ' will not be inlined into '
  - Caller:          main
    DebugLoc:        { File: selftest.c, Line: 18, Column: 0 }
  - String:          ' because its definition is unavailable'
...
--- !Passed
Pass:            inline
Name:            Inlined
DebugLoc:        { File: selftest.c, Line: 19, Column: 5 }
Function:        main
Args:
  - String:          ''''
  - Callee:          add_triangle
    DebugLoc:        { File: selftest.c, Line: 12, Column: 0 }
  - String:          ''' inlined into '''
  - Caller:          main
    DebugLoc:        { File: selftest.c, Line: 18, Column: 0 }
  - String:          ''''
  - String:          ' with '
  - String:          '(cost='
  - Cost:            '70'
  - String:          ', threshold='
  - Threshold:       '225'
  - String:          ')'
  - String:          ' at callsite '
  - String:          main
  - String:          ':'
  - Line:            '1'
  - String:          ':'
  - Column:          '5'
  - String:          ';'
...
--- !Passed
Pass:            inline
Name:            Inlined
DebugLoc:        { File: selftest.c, Line: 20, Column: 5 }
Function:        main
Args:
  - String:          ''''
  - Callee:          add_triangle
    DebugLoc:        { File: selftest.c, Line: 12, Column: 0 }
  - String:          ''' inlined into '''
  - Caller:          main
    DebugLoc:        { File: selftest.c, Line: 18, Column: 0 }
  - String:          ''''
  - String:          ' with '
  - String:          '(cost='
  - Cost:            '70'
  - String:          ', threshold='
  - Threshold:       '225'
  - String:          ')'
  - String:          ' at callsite '
  - String:          main
  - String:          ':'
  - Line:            '2'
  - String:          ':'
  - Column:          '5'
  - String:          ';'
...
--- !Passed
Pass:            inline
Name:            Inlined
DebugLoc:        { File: selftest.c, Line: 21, Column: 5 }
Function:        main
Args:
  - String:          ''''
  - Callee:          add_triangle
    DebugLoc:        { File: selftest.c, Line: 12, Column: 0 }
  - String:          ''' inlined into '''
  - Caller:          main
    DebugLoc:        { File: selftest.c, Line: 18, Column: 0 }
  - String:          ''''
  - String:          ' with '
  - String:          '(cost='
  - Cost:            '-14930'
  - String:          ', threshold='
  - Threshold:       '225'
  - String:          ')'
  - String:          ' at callsite '
  - String:          main
  - String:          ':'
  - Line:            '3'
  - String:          ':'
  - Column:          '5'
  - String:          ';'
...
--- !Analysis
Pass:            loop-vectorize
Name:            InterleavingNotBeneficial
DebugLoc:        { File: selftest.c, Line: 13, Column: 5 }
Function:        main
Args:
  - String:          the cost-model indicates that interleaving is not beneficial
...
--- !Passed
Pass:            loop-vectorize
Name:            Vectorized
DebugLoc:        { File: selftest.c, Line: 13, Column: 5 }
Function:        main
Args:
  - String:          'vectorized '
  - String:          ''
  - String:          'loop (vectorization width: '
  - VectorizationFactor: '8'
  - String:          ', interleaved count: '
  - InterleaveCount: '1'
  - String:          ')'
...
--- !Analysis
Pass:            loop-vectorize
Name:            InterleavingNotBeneficial
DebugLoc:        { File: selftest.c, Line: 13, Column: 5 }
Function:        main
Args:
  - String:          the cost-model indicates that interleaving is not beneficial
...
--- !Passed
Pass:            loop-vectorize
Name:            Vectorized
DebugLoc:        { File: selftest.c, Line: 13, Column: 5 }
Function:        main
Args:
  - String:          'vectorized '
  - String:          ''
  - String:          'loop (vectorization width: '
  - VectorizationFactor: '8'
  - String:          ', interleaved count: '
  - InterleaveCount: '1'
  - String:          ')'
...
--- !Analysis
Pass:            loop-vectorize
Name:            InterleavingNotBeneficial
DebugLoc:        { File: selftest.c, Line: 13, Column: 5 }
Function:        main
Args:
  - String:          the cost-model indicates that interleaving is not beneficial
...
--- !Passed
Pass:            loop-vectorize
Name:            Vectorized
DebugLoc:        { File: selftest.c, Line: 13, Column: 5 }
Function:        main
Args:
  - String:          'vectorized '
  - String:          ''
  - String:          'loop (vectorization width: '
  - VectorizationFactor: '8'
  - String:          ', interleaved count: '
  - InterleaveCount: '1'
  - String:          ')'
...
