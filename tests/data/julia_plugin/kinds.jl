# Each function has one edit, which a comment after it gives as a command of sed.

struct Scale{T} # s/{T}//
    factor::T # s/::T/::Real/
end

scale(by, x) = by.factor * x + 1.0

const offset = 2 # s/const //
shift(x) = x + offset
shifted(v) = map(shift, v)

function total(v)
    sum = 0.0 # s/0.0/0/
    for x in v
        sum += x
    end
    return sum
end

@noinline mean(v) = total(v)
@noinline report(v) = mean(v)

function columns(A)
    largest = 0.0
    for j in axes(A, 2)
        largest = max(largest, sum(view(A, :, j))) # s/view(A, :, j)/A[:, j]/
    end
    return largest
end

smallest(v) = minimum(v) # s/minimum(v)/first(sort(v))/

struct Stack
    items::Vector{Int}
    height::Int
end
Base.length(stack::Stack) = stack.height
Base.iterate(stack::Stack, at = 1) = at > stack.height ? nothing : (stack.items[at], at + 1)
Base.:(==)(left::Stack, right::Stack) = collect(left) == collect(right)
roomy() = Stack([1, 2, 0], 2) # s/, 0]/, 0, 0]/
viewed() = [2, 3] # s/\[2, 3]/view([1, 2, 3], 2:3)/
other() = Stack([1, 2, 0], 2) # s/2, 0/3, 0/

function zigzag(count)
    last = 0
    for i in 1:count
        last = i % 3 - 1
    end
    return last
end

function captured(count)
    calls = 0
    foreach(_ -> calls += 1, 1:count)
    return calls
end
