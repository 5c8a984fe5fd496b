# compiler.jl: what the plugin asks of Julia's compiler. These are internals, which differ by release.

const Compiler = Core.Compiler
const JULIA_1_10 = VERSION < v"1.11-"

@enum Level lowered = 1 typed optimized

"The code of a method instance and its inferred result, or `nothing` if Julia cannot produce it."
function compile(instance::MethodInstance, level::Level)::Union{Nothing,Tuple{CodeInfo,Any}}
    world = Base.get_world_counter()
    if level == lowered
        source = Compiler.retrieve_code_info(instance, world)
        return source === nothing ? nothing : (source, Any)
    end
    inference, optimize = Compiler.NativeInterpreter(world), level == optimized
    @static if JULIA_1_10
        source, result = Compiler.typeinf_code(
            inference, instance.def, instance.specTypes, instance.sparam_vals, optimize)
        return source === nothing ? nothing : (source, result)
    else
        source = Compiler.typeinf_code(inference, instance, optimize)
        return source === nothing ? nothing : (source, source.rettype)
    end
end

signature_of(values::Vector{Any})::Type = Tuple{Any[Core.Typeof(value) for value in values]...}

"The method instance that a call with exactly these types reaches, if any."
function dispatch(signature::Type)::Union{Nothing,MethodInstance}
    signature.parameters[1] <: Union{Core.Builtin,Core.OpaqueClosure} && return nothing
    match = Base._which(signature; raise = false)
    return match === nothing ? nothing : Compiler.specialize_method(match)
end

invoked_instance(target::MethodInstance)::MethodInstance = target
invoked_instance(target::Core.CodeInstance)::MethodInstance = target.def

is_slot(operand::Any)::Bool = @static if JULIA_1_10
    operand isa Union{Core.SlotNumber,Compiler.TypedSlot}
else
    operand isa Core.SlotNumber
end

is_enter(statement::Any)::Bool =
    @static JULIA_1_10 ? Meta.isexpr(statement, :enter) : statement isa Core.EnterNode

"The statement that a try region's exceptions go to, or 0 if it catches none."
catch_target(enter::Any)::Int = @static JULIA_1_10 ? enter.args[1] : enter.catch_dest

"How many try regions a `:leave` ends."
function regions_left(leave::Expr, source::CodeInfo)::Int
    JULIA_1_10 && return leave.args[1]
    return count(token -> token isa SSAValue && is_enter(source.code[token.id]), leave.args)
end

"The statements of each basic block."
block_ranges(source::CodeInfo)::Vector{UnitRange{Int}} =
    [block.stmts.start:block.stmts.stop for block in Compiler.compute_basic_blocks(source.code).blocks]

"What inference found for a statement: a type, or a finer element of its lattice."
inferred(source::CodeInfo, index::Int)::Any =
    source.ssavaluetypes isa Vector ? source.ssavaluetypes[index] : Any

widen(element::Any)::Any = Compiler.widenconst(Compiler.ignorelimited(element))

"The class of a lattice element, by the rule of `code_warntype`."
function lattice_class(element::Any)::String
    element isa Core.Const && return "const"
    element isa Core.PartialStruct && return "partial"
    type = widen(element)
    type === Union{} && return "bottom"
    type === Core.Box && return "box"
    Base.isdispatchelem(type) && return "concrete"
    type isa Union && InteractiveUtils.is_expected_union(type) && return "small_union"
    return "abstract"
end

"The statements whose value another statement reads."
function used_statements(source::CodeInfo)::BitSet
    used = BitSet()
    for statement in source.code
        Compiler.scan_ssa_use!(push!, used, statement)
    end
    return used
end

struct Place
    file::String
    line::Int
end

"Where a statement comes from: its line in the function, and then in each callee that was inlined."
function places_of(source::CodeInfo, index::Int)::Vector{Place}
    @static if JULIA_1_10
        places, at = Place[], Int(source.codelocs[index])
        while at != 0
            node = source.linetable[at]
            pushfirst!(places, Place(String(node.file), node.line))
            at = Int(node.inlined_at)
        end
        return places
    else
        nodes = Base.IRShow.buildLineInfoNode(source.debuginfo, :unknown, index)
        return Place[Place(String(node.file), node.line) for node in nodes]
    end
end

"What inference found out about a callee's effects, as Julia prints it; or empty."
function effects_of(instance::MethodInstance)::String
    cache = Compiler.code_cache(Compiler.NativeInterpreter(Base.get_world_counter()))
    code = Compiler.get(cache, instance, nothing)
    return code === nothing ? "" : sprint(show, Compiler.decode_effects(code.ipo_purity_bits))
end

"The value of an operand that is a literal or a constant global, in a `Some`; or else `nothing`."
function constant_of(operand::Any)::Union{Nothing,Some{Any}}
    operand isa QuoteNode && return Some{Any}(operand.value)
    if operand isa GlobalRef
        is_known = isdefined(operand.mod, operand.name) && isconst(operand.mod, operand.name)
        return is_known ? Some{Any}(getglobal(operand.mod, operand.name)) : nothing
    end
    is_variable = operand isa Union{SSAValue,Core.Argument,Expr} || is_slot(operand)
    return is_variable ? nothing : Some{Any}(operand)
end

"The same for an operand of a function's code, of which inference may know the value."
function constant_of(source::CodeInfo, operand::Any)::Union{Nothing,Some{Any}}
    operand isa SSAValue || return constant_of(operand)
    element = inferred(source, operand.id)
    return element isa Core.Const ? Some{Any}(element.val) : nothing
end

"The function that a statement calls with `:call`, if it is known; or else `nothing`."
function called_function(source::CodeInfo, statement::Any)::Any
    call = right_side(statement)
    callee = Meta.isexpr(call, :call) ? constant_of(source, call.args[1]) : nothing
    return callee === nothing ? nothing : callee.value
end

right_side(statement::Any)::Any = Meta.isexpr(statement, :(=)) ? statement.args[2] : statement
