; One function for each kind of argument and result.
@counter = global i32 5
@table = constant [2 x i32] [i32 10, i32 20]
@text = private constant [6 x i8] c"hello\00"
@mode = private constant [2 x i8] c"r\00"

declare ptr @malloc(i64)
declare void @free(ptr)
declare void @exit(i32)
declare i32 @puts(ptr)
declare i32 @getchar()
declare ptr @fopen(ptr, ptr)
declare i32 @fgetc(ptr)

define i32 @add(i32 %a, i32 %b) {
  %sum = add i32 %a, %b
  ret i32 %sum
}

define zeroext i8 @byte(i8 %a) {
  ret i8 %a
}

define i64 @long(i64 %a) {
  ret i64 %a
}

define i128 @wide(i128 %a) {
  %next = add i128 %a, 1
  ret i128 %next
}

define double @halve(float %a) {
  %wide = fpext float %a to double
  %half = fmul double %wide, 0.5
  ret double %half
}

define { i32, <2 x i16> } @pair({ i32, <2 x i16> } %a) {
  %changed = insertvalue { i32, <2 x i16> } %a, i32 -1, 0
  ret { i32, <2 x i16> } %changed
}

define i32 @element(ptr %array, i64 %index) {
  %place = getelementptr i32, ptr %array, i64 %index
  %value = load i32, ptr %place
  ret i32 %value
}

define i32 @second(ptr %node) {
  %link = getelementptr i8, ptr %node, i64 8
  %next = load ptr, ptr %link
  %value = load i32, ptr %next
  ret i32 %value
}

define ptr @identity(ptr %pointer) {
  ret ptr %pointer
}

define ptr @greeting() {
  ret ptr @text
}

define ptr @boxed(i32 %value) {
  %inner = call ptr @malloc(i64 4)
  store i32 %value, ptr %inner
  %outer = call ptr @malloc(i64 8)
  store ptr %inner, ptr %outer
  ret ptr %outer
}

define void @release(ptr %buffer) {
  call void @free(ptr %buffer)
  ret void
}

define i32 @count() {
  %value = load i32, ptr @counter
  ret i32 %value
}

define i32 @apply(ptr %function) {
  %result = call i32 %function(i32 1, i32 2)
  ret i32 %result
}

define void @leave(i32 %status) {
  call void @exit(i32 %status)
  unreachable
}

define i32 @first_byte(ptr %name) {
  %file = call ptr @fopen(ptr %name, ptr @mode)
  %byte = call i32 @fgetc(ptr %file)
  ret i32 %byte
}

define i32 @_ZN3geo4areaEi(i32 %side) {
  %area = mul i32 %side, %side
  ret i32 %area
}

define i32 @_ZN3geo4areaEii(i32 %width, i32 %height) {
  %area = mul i32 %width, %height
  ret i32 %area
}

define internal ptr @promoted(ptr %node.8.val) {
  ret ptr %node.8.val
}

define i32 @_ZN3geo4nameB5cxx11Ev() {
  ret i32 7
}

define void @_ZN3BoxD0Ev(ptr %this) {
  call void @free(ptr %this)
  ret void
}

define i32 @_ZN5tally3one17h0123456789abcdefE() {
  ret i32 1
}

define i32 @main(i32 %count, ptr %words) {
  %place = getelementptr ptr, ptr %words, i64 1
  %word = load ptr, ptr %place
  %printed = call i32 @puts(ptr %word)
  %byte = call i32 @getchar()
  ret i32 %byte
}
