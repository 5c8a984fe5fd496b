# Edits with known costs. `@either(before, after)` stands for one of its two expressions.
# Those named slower_ take longer after the edit, and those named level_ do not.
macro either(before, after)
    return esc(ENV["SIDE"] == "after" ? after : before)
end

slower_median(v) = @either(partialsort(v, 1), sum(sort(v; alg = InsertionSort)[1:1]))
slower_member(keys, wanted) = count(in(@either(Set(keys), keys)), wanted)

function slower_join(words)
    @either((return join(words)), nothing)
    text = ""
    for word in words
        text *= word
    end
    return text
end

function slower_traversal(A)
    total = 0
    for outer in 1:600, inner in 1:600
        @inbounds total += @either(A[inner, outer], A[outer, inner])
    end
    return total
end

function slower_polynomial(v)
    total = 0.0
    for x in v
        total += @either(sqrt(x), x^0.5)
    end
    return round(total; digits = 6)
end

function level_sum(v)
    @either((return sum(v)), nothing)
    total = 0
    for x in v
        total += x
    end
    return total
end

level_map(v) = @either(map(x -> 2x, v), 2 .* v)
level_count(v) = @either(length(filter(iseven, v)), count(iseven, v))

function level_index(v)
    largest = typemin(Int)
    @either(for x in v; largest = max(largest, x); end, for i in eachindex(v); largest = max(largest, v[i]); end)
    return largest
end

function level_reserve(count)
    squares = @either(Int[], sizehint!(Int[], count))
    for i in 1:count
        push!(squares, i * i)
    end
    return squares
end
