# Calls that are hard to step. Each must give its native result at every level.

function swap(a, b, n)
    for _ in 1:n
        a, b = b, a
    end
    return a - 2b
end

@noinline positive(x) = x < 0 ? throw(DomainError(x)) : x

function handlers(x)
    log = Int[]
    for attempt in 1:2
        try
            try
                push!(log, positive(x))
            catch
                try
                    error("inner")
                catch
                    push!(log, length(current_exceptions()))
                end
                attempt == 1 ? rethrow() : error("another")
            finally
                push!(log, -attempt)
            end
        catch exception
            push!(log, exception isa DomainError ? 10 : 20)
        end
    end
    return log, length(current_exceptions())
end

function counter(n)
    total = 0
    add = k -> (total += k)
    add(n)
    return add(2)
end

text_length(text) = Int(ccall(:strlen, Csize_t, (Cstring,), text))
through_pointer(x) = ccall(cglobal(:abs), Cint, (Cint,), x)
double(x::Int32) = Base.llvmcall("%y = shl i32 %0, 1\nret i32 %y", Int32, Tuple{Int32}, x)

increment(x::Cint) = x + Cint(1)
callback(x) = ccall(@cfunction(increment, Cint, (Cint,)), Cint, (Cint,), x)

function tape_gradient(x, n)
    tape = Any[]
    for _ in 1:n
        push!(tape, let x = x; g -> g * cos(x); end)
        x = sin(x)
    end
    g = 1.0
    while !isempty(tape)
        g = pop!(tape)(g)
    end
    return g
end

spread(::Val{N}, xs::T...; by = 1) where {N,T} = T(N) + by * +(xs...)
@generated width(x) = sizeof(x)
depth(n) = n == 0 ? 0 : 1 + depth(n - 1)
maybe(c) = (c && (y = 1); y)
greet(name) = (println("hello, ", name); "a \"b\"\n")
tally(words) = Dict(word => length(word) for word in words)
fresh(n) = fill!(Vector{Bool}(undef, n), rand() < 2)
churn(n) = (x = 1; for i in 1:n; x = 31x + i; end; x)
