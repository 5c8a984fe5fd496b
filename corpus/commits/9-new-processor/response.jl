# How the level of a chain of soft clippers responds to its gain, by forward-mode differentiation.

"A value with its derivative."
struct Dual
    value::Float64
    slope
end

Base.:*(a::Dual, b::Dual) = Dual(a.value * b.value, a.slope * b.value + a.value * b.slope)

function saturate(x::Dual)
    level = tanh(x.value)
    return Dual(level, (1 - level * level) * x.slope)
end

"The derivative of the output level with respect to the gain."
function sensitivity(gain::Float64, stages::Int)
    knob = Dual(gain, 1.0)
    level = Dual(0.25, 0.0)
    for _ in 1:stages
        level = saturate(level * knob)
    end
    return level.slope
end
