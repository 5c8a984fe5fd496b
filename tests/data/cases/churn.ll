; A long run whose last steps depend on the heap, the stack and the state of the library.
@mode = constant [3 x i8] c"w+\00"
@large = global ptr null

define void @farewell() {
  %number = call i32 @rand()
  ret void
}

define i32 @descend(i32 %levels, ptr %sum) {
  %own = alloca [2000 x i32]
  %before = load i32, ptr %sum
  store i32 %before, ptr %own
  %bottom = icmp eq i32 %levels, 0
  br i1 %bottom, label %done, label %deeper
deeper:
  %fewer = sub i32 %levels, 1
  %below = call i32 @descend(i32 %fewer, ptr %own)
  %after = add i32 %below, %levels
  store i32 %after, ptr %sum
  br label %done
done:
  %result = load i32, ptr %sum
  ret i32 %result
}

define i32 @main() {
entry:
  %sum = alloca i32
  %file = call ptr @fopen(ptr @mode, ptr @mode)
  br label %loop
loop:
  %turn = phi i32 [0, %entry], [%next, %latch]
  %list = phi ptr [null, %entry], [%node, %latch]
  %number = call i32 @rand()
  %node = call ptr @realloc(ptr %list, i64 8)
  %held = load i32, ptr %node
  %mixed = xor i32 %held, %number
  store i32 %mixed, ptr %node
  %written = call i32 @fputc(i32 %mixed, ptr %file)
  %position = call i64 @ftell(ptr %file)
  %levels = lshr i32 %turn, 7
  %total = call i32 @descend(i32 %levels, ptr %sum)
  %low = and i32 %turn, 127
  %seldom = icmp eq i32 %low, 0
  br i1 %seldom, label %register, label %latch
register:
  %registered = call i32 @atexit(ptr @farewell)
  %block = call ptr @malloc(i64 5000000)
  call void @free(ptr %block)
  store ptr %block, ptr @large
  br label %latch
latch:
  %next = add i32 %turn, 1
  %more = icmp ult i32 %next, 7000
  br i1 %more, label %loop, label %exit
exit:
  %last = load ptr, ptr @large
  ret i32 0
}

declare i32 @rand()
declare ptr @malloc(i64)
declare ptr @realloc(ptr, i64)
declare void @free(ptr)
declare ptr @fopen(ptr, ptr)
declare i32 @fputc(i32, ptr)
declare i64 @ftell(ptr)
declare i32 @atexit(ptr)
declare void @exit(i32)
