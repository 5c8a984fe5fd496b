# catalog.jl: the method instances that are written out and stepped. They are the calls' own, the
# callees that inference names, and those that only a run reveals. All levels share one catalog.

"One method instance at one level."
struct Body
    source::CodeInfo
    result::Any
    callees::Vector{Vector{String}}   # symbols, for each statement
end

Body(source::CodeInfo, result::Any) = Body(source, result, Vector{String}[String[] for _ in source.code])

mutable struct Entry
    const instance::MethodInstance
    const symbol::String
    const bodies::Vector{Body}        # by level
    depth::Int                        # the fewest calls between a --call and it
end

body_at(entry::Entry, level::Level)::Body = entry.bodies[Int(level)]

struct Catalog
    options::Options
    entries::Vector{Entry}
    by_instance::IdDict{MethodInstance,Entry}
end

Catalog(options::Options) = Catalog(options, Entry[], IdDict{MethodInstance,Entry}())

const MOST_UNION_SPLITS = 8

function is_julias_own(method::Method)::Bool
    root = Base.moduleroot(method.module)
    return root === Base || root === Core ||
           (root !== Main && isdir(joinpath(Sys.STDLIB, String(nameof(root)))))
end

function unused_symbol(catalog::Catalog, name::String)::String
    symbol, homonyms = name, 1
    while any(entry -> entry.symbol == symbol, catalog.entries)
        symbol = "$name ($(homonyms += 1))"
    end
    return symbol
end

function add_entry!(catalog::Catalog, instance::MethodInstance)::Union{Nothing,Entry}
    bodies = Body[]
    for level in instances(Level)
        code = compile(instance, level)
        code === nothing && return nothing
        push!(bodies, Body(code[1], code[2]))
    end
    entry = Entry(instance, unused_symbol(catalog, spell_instance(instance)), bodies, typemax(Int))
    push!(catalog.entries, entry)
    return catalog.by_instance[instance] = entry
end

"The entry of an instance that is reached at this depth, or `nothing` if it is not to be followed."
function entry_for!(catalog::Catalog, instance::MethodInstance, depth::Int)::Union{Nothing,Entry}
    haskey(catalog.by_instance, instance) && return catalog.by_instance[instance]
    options = catalog.options
    wanted = depth == 0 || (depth <= options.depth && length(catalog.entries) < options.functions &&
                            (options.base || !is_julias_own(instance.def)))
    return wanted ? add_entry!(catalog, instance) : nothing
end

"Like `entry_for!`, and adds the callees too, nearest first."
function admit!(catalog::Catalog, instance::MethodInstance, depth::Int)::Union{Nothing,Entry}
    root = entry_for!(catalog, instance, depth)
    (root === nothing || root.depth <= depth) && return root
    root.depth = depth
    pending = Entry[root]
    while !isempty(pending)
        caller = popfirst!(pending)
        for level in (typed, optimized), index in eachindex(body_at(caller, level).source.code)
            for target in inferred_callees(caller, level, index)
                callee = entry_for!(catalog, target, caller.depth + 1)
                callee === nothing && continue
                link!(caller, level, index, callee)
                if callee.depth > caller.depth + 1
                    callee.depth = caller.depth + 1
                    push!(pending, callee)
                end
            end
        end
    end
    return root
end

function link!(caller::Entry, level::Level, index::Int, callee::Entry)::Nothing
    # Lowered and typed statements correspond one to one.
    for linked in (level == optimized ? Level[optimized] : Level[lowered, typed])
        callees = body_at(caller, linked).callees
        index <= length(callees) && !(callee.symbol in callees[index]) && push!(callees[index], callee.symbol)
    end
    return nothing
end

function inferred_callees(caller::Entry, level::Level, index::Int)::Vector{MethodInstance}
    source = body_at(caller, level).source
    call = right_side(source.code[index])
    Meta.isexpr(call, :invoke) && return [invoked_instance(call.args[1])]
    callees = MethodInstance[]
    (level == typed && Meta.isexpr(call, :call)) || return callees
    types = Any[operand_type(caller.instance, source, operand) for operand in call.args]
    all(type -> type isa Type && type !== Union{}, types) || return callees
    prod(type -> float(Base.unionlen(type)), types) <= MOST_UNION_SPLITS || return callees
    for signature in Compiler.switchtupleunion(Tuple{types...})
        callee = isdispatchtuple(signature) ? dispatch(signature) : nothing
        callee === nothing || push!(callees, callee)
    end
    return callees
end

function operand_type(instance::MethodInstance, source::CodeInfo, operand::Any)::Any
    operand isa SSAValue && return widen(inferred(source, operand.id))
    operand isa Core.SlotNumber && return widen(source.slottypes[operand.id])
    is_slot(operand) && return widen(operand.typ)
    operand isa Core.Argument && source.slottypes !== nothing && return widen(source.slottypes[operand.n])
    if Meta.isexpr(operand, :static_parameter)
        value = instance.sparam_vals[operand.args[1]]
        return value isa TypeVar ? Any : Core.Typeof(value)
    end
    constant = constant_of(operand)
    return constant === nothing ? Any : Core.Typeof(constant.value)
end
