--- !Analysis
Pass:            loop-vectorize
Name:            UnsafeDep
DebugLoc:        { File: scale.c, Line: 12, Column: 9 }
Function:        scale
Args:
  - String:          'loop not vectorized: '
  - String:          unsafe dependent memory operations in loop
...
--- !Analysis
Pass:            loop-vectorize
Name:            UnsupportedUncountableLoop
DebugLoc:        { File: scale.c, Line: 17, Column: 3 }
Function:        scale
Args:
  - String:          'loop not vectorized: '
  - String:          the reason of another loop
...
--- !Missed
Pass:            inline
Name:            TooCostly
DebugLoc:        { File: scale.c, Line: 11, Column: 3 }
Function:        scale
Args:
  - Callee:          step
  - String:          ' not inlined because too costly to inline (cost=300, threshold=225)'
...
