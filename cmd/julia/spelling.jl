# spelling.jl: names, types and values as text that is the same in every process. Values are taken
# apart here, because their own `show` may print an address, fail, or have effects.

const BRIEF_LENGTH = 100
const DEEPEST_VALUE = 200

without_addresses(text::String)::String = replace(text, r"(Ptr\{.*?\}(?: @|\())0x[0-9a-f]{8,}" => s"\g<1>0x0")

"Drops the numbers of closures and gensyms, which shift when an unrelated one is added."
without_counters(text::String)::String = occursin('#', text) ? replace(text, r"#+\d+" => "#") : text

function shorten(text::String, limit::Int)::String
    return length(text) <= limit ? text : first(text, limit - 1) * "…"
end

spell_type(type::Any)::String = without_counters(sprint(show, type))

function spell_element(element::Any)::String
    element isa Core.Const && return "Core.Const($(brief(element.val)))"
    return spell_type(widen(element))
end

"Such as `f(::Int64)`."
function spell_instance(instance::MethodInstance)::String
    text = sprint(Base.show_tuple_as_call, instance.def.name, instance.specTypes)
    return without_counters(replace(text, r"[\r\n]" => " "))
end

struct Speller
    io::IOBuffer
    limit::Int          # in bytes; what lies beyond is not visited
    elements::Bool      # whether to read arrays, whose memory may not have been written yet
    path::Vector{Any}   # the enclosing values, to find cycles
end

function spell(value::Any, limit::Int, elements::Bool)::String
    speller = Speller(IOBuffer(), limit, elements, Any[])
    spell!(speller, value)
    return String(take!(speller.io))
end

"A value in the middle of a run."
brief(value::Any)::String = shorten(spell(value, 4 * BRIEF_LENGTH, false), BRIEF_LENGTH)

"All of an argument or a result."
in_full(value::Any)::String = spell(value, typemax(Int), true)

const Literal = Union{Base.BitInteger,Base.IEEEFloat,Bool,BigInt,BigFloat,Char,Symbol,Nothing,
                      Missing,Module,Regex,UnitRange{Int},Core.IntrinsicFunction}
const Opaque = Union{Ptr,Cstring,Cwstring,Core.LLVMPtr,IO,Task,Base.AbstractLock,Channel,WeakRef,Method,
                     MethodInstance,Core.TypeName,Core.OpaqueClosure,
                     @static(JULIA_1_10 ? Union{} : GenericMemoryRef)}

function spell!(speller::Speller, value::Any)::Nothing
    io = speller.io
    if value isa UnitRange{Int} && speller.elements && length(value) <= LONGEST_UNPACKED
        spell_parts!(speller, value)
    elseif value isa Literal
        show(io, value)
    elseif value isa String
        show(io, sizeof(value) <= speller.limit ? value : first(value, speller.limit))
    elseif value isa SubString{String}
        spell!(speller, String(value))
    elseif value isa Union{Type,TypeVar}
        print(io, spell_type(value))
    elseif value isa Function && Base.issingletontype(typeof(value))
        print(io, without_counters(String(nameof(value))))
    elseif value isa Opaque
        print(io, spell_type(typeof(value)), "(…)")
    elseif length(speller.path) >= DEEPEST_VALUE || any(outer -> outer === value, speller.path)
        print(io, "…")
    else
        push!(speller.path, value)
        spell_parts!(speller, value)
        pop!(speller.path)
    end
    return nothing
end

"A lazy or sparse collection beyond this length is spelt by its fields."
const LONGEST_UNPACKED = 10_000_000

"Whether it is equal to another by its elements, so that spare room and layout do not count."
function is_collection(value::Any)::Bool
    value isa Union{Number,Tuple,NamedTuple,Pair,AbstractString} && return false
    type = typeof(value)
    (hasmethod(iterate, Tuple{type}) && hasmethod(length, Tuple{type})) || return false
    has_own_equality(equal::Function)::Bool = which(equal, Tuple{type,type}) !== which(equal, Tuple{Any,Any})
    return has_own_equality(==) || has_own_equality(isequal)
end

"The array, dictionary or set of Base that a collection is equal to; or else the value itself."
function unpacked(value::Any)::Any
    value isa Union{Array,Dict,IdDict,Set,Base.IdSet} && return value
    try
        (is_collection(value) && length(value) <= LONGEST_UNPACKED) || return value
        value isa AbstractDict && return Dict{keytype(value),valtype(value)}(value)
        value isa AbstractSet && return Set{eltype(value)}(value)
        return value isa AbstractArray ? copyto!(Array{eltype(value)}(undef, size(value)), value) : Any[item for item in value]
    catch exception
        exception isa InterruptException && rethrow()
        return value   # the user's own methods failed on it
    end
end

function spell_parts!(speller::Speller, value::Any)::Nothing
    speller.elements && (value = unpacked(value))
    io, type = speller.io, typeof(value)
    if value isa Union{DenseArray,BitArray}
        if !speller.elements || ndims(value) != 1
            print(io, join(size(value), '×'), ndims(value) == 1 ? "-element " : " ", spell_type(type))
        end
        speller.elements && spell_list!(speller, "[", length(value), "]") do index
            isassigned(value, index) ? spell!(speller, value[index]) : print(io, "#undef")
        end
    elseif value isa Union{Dict,IdDict,Set,Base.IdSet}
        # Their order may depend on addresses.
        items = speller.elements ?
            sort!(String[spell_apart(speller, item) for item in value]) : ["$(length(value)) items"]
        print(io, spell_type(type), "(", join(items, ", "), ")")
    elseif value isa Pair
        spell_list!(index -> spell!(speller, value[index]), speller, "", 2, "", " => ")
    elseif isprimitivetype(type)
        print(io, value isa Enum ? string(value) : "$(spell_type(type))(0b$(bitstring(value)))")
    else
        spell_fields!(speller, value)
    end
    return nothing
end

function spell_apart(speller::Speller, value::Any)::String
    apart = Speller(IOBuffer(), speller.limit, speller.elements, speller.path)
    spell!(apart, value)
    return String(take!(apart.io))
end

function spell_fields!(speller::Speller, value::Any)::Nothing
    io, type = speller.io, typeof(value)
    # An exception's world age is a counter, and compiled code leaves out a variable's scope.
    fields = Int[index for index in 1:nfields(value)
                 if !(value isa Exception && fieldname(type, index) in (:world, :scope))]
    is_tuple = value isa Union{Tuple,NamedTuple}
    is_tuple || print(io, spell_type(type))
    spell_list!(speller, "(", length(fields), is_tuple && length(fields) == 1 ? ",)" : ")") do index
        field = fields[index]
        value isa NamedTuple && print(io, fieldname(type, field), " = ")
        isdefined(value, field) ? spell!(speller, getfield(value, field)) : print(io, "#undef")
    end
end

function spell_list!(item::Function, speller::Speller, open::String, count::Int, close::String,
                     separator::String = ", ")::Nothing
    print(speller.io, open)
    for index in 1:count
        position(speller.io) > speller.limit && break
        index > 1 && print(speller.io, separator)
        item(index)
    end
    print(speller.io, close)
end
