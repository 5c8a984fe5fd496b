# foreign.jl: `ccall`, `llvmcall` and `cglobal`, which only compiled code can do. Each distinct one
# becomes a small function with its constant parts spliced in.

const Stubs = IdDict{Any,Function}

"Evaluates `Expr(head, constants..., values...)`."
function call_stub(stubs::Stubs, head::Symbol, constants::Vector{Any}, values::Vector{Any})::Any
    key = (head, length(values), constants...)
    if !haskey(stubs, key)
        names = Any[Symbol(:value, index) for index in eachindex(values)]
        # The first value of a call through a pointer takes the place of the function's name.
        operands = constants[1] === :pointer ?
            Any[names[1], constants[2:end]..., names[2:end]...] : Any[constants..., names...]
        stubs[key] = Core.eval(@__MODULE__, :(($(names...),) -> $(Expr(head, operands...))))
    end
    return invokelatest(stubs[key], values...)
end

function instantiate(type::Any, method::Method, parameters::Vector{Any})::Any
    isempty(parameters) && return type
    return ccall(:jl_instantiate_type_in_env, Any, (Any, Any, Ptr{Any}), type, method.sig, parameters)
end

"`target` is the C function's name or address. `values` leaves out the operands that are only GC roots."
function call_c(stubs::Stubs, call::Expr, method::Method, parameters::Vector{Any}, target::Any,
                values::Vector{Any})::Any
    result = instantiate(call.args[2], method, parameters)
    types = Core.svec(Any[instantiate(type, method, parameters) for type in call.args[3]]...)
    constants = Any[target isa Ptr ? :pointer : QuoteNode(target), result, types, call.args[4], call.args[5]]
    return call_stub(stubs, :foreigncall, constants, target isa Ptr ? Any[target, values...] : values)
end

needs_compiler(callee::Any)::Bool = callee === Core.Intrinsics.llvmcall || callee === Core.Intrinsics.cglobal

function call_compiled_intrinsic(stubs::Stubs, call::Vector{Any})::Any
    constant_count = call[1] === Core.Intrinsics.llvmcall ? 4 : length(call)
    constants = Any[QuoteNode(value) for value in call[1:constant_count]]
    return call_stub(stubs, :call, constants, call[constant_count+1:end])
end
