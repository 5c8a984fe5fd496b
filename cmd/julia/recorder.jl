# recorder.jl: what one run did: a profile of all of it, and a trace of its beginning.

mutable struct Observation
    count::Int
    first::String
    last::String
    constant::Bool
    least::Any      # a number, or `nothing` once a value was none
    greatest::Any
    const types::Vector{Pair{String,Int}}
end

mutable struct Profile
    const entry::Entry
    calls::Int
    const statements::Vector{Observation}
    const edges::Dict{Tuple{Int,Int},Int}
end

"A value and its run-time type, spelt when it was produced, since it may be mutated later."
struct Seen
    value::String
    type::String
end

mutable struct Step
    const statement::Int
    seen::Union{Nothing,Seen}
end

struct Enter
    symbol::String
    arguments::Vector{Seen}
end

struct Leave
    seen::Union{Nothing,Seen}
end

Base.@kwdef mutable struct Recorder
    const trace_limit::Int
    steps::Int = 0
    const profiles::Vector{Profile} = Profile[]
    const trace::Vector{Any} = Any[]
    const type_names::IdDict{Any,String} = IdDict{Any,String}()
    const addresses::Set{UInt} = Set{UInt}()   # integers that differ from process to process
end

const Word = Union{Int,UInt}
const SMALLEST_ADDRESS = 1 << 20

is_address(recorder::Recorder, value::Any)::Bool = value isa Word && value % UInt in recorder.addresses

"Notes a call's result if it is a large integer made from a pointer, an address or an identity."
function track_address!(recorder::Recorder, call::Vector{Any}, result::Any)::Nothing
    result isa Word && result % UInt >= SMALLEST_ADDRESS || return nothing
    (call[1] === unsafe_load || call[1] === Core.Intrinsics.pointerref) && return nothing
    if call[1] === objectid || call[1] === :jl_object_id ||
       any(operand -> operand isa Ptr || is_address(recorder, operand), call)
        push!(recorder.addresses, result % UInt)
    end
    return nothing
end

function see(recorder::Recorder, value::Any)::Seen
    type = typeof(value)
    haskey(recorder.type_names, type) || (recorder.type_names[type] = spell_type(type))
    return Seen(is_address(recorder, value) ? "(from an address)" : brief(value), recorder.type_names[type])
end

is_tracing(recorder::Recorder)::Bool = recorder.steps <= recorder.trace_limit

function record_enter!(recorder::Recorder, entry::Entry, level::Level, arguments::Vector{Any})::Profile
    index = findfirst(profile -> profile.entry === entry, recorder.profiles)
    if index === nothing
        statements = Observation[Observation(0, "", "", true, nothing, nothing, Pair{String,Int}[])
                                 for _ in body_at(entry, level).source.code]
        index = length(push!(recorder.profiles, Profile(entry, 0, statements, Dict{Tuple{Int,Int},Int}())))
    end
    is_tracing(recorder) &&
        push!(recorder.trace, Enter(entry.symbol, Seen[see(recorder, value) for value in arguments]))
    profile = recorder.profiles[index]
    profile.calls += 1
    return profile
end

function record_leave!(recorder::Recorder, seen::Union{Nothing,Seen})::Nothing
    is_tracing(recorder) && push!(recorder.trace, Leave(seen))
    return nothing
end

function record_edge!(edges::Dict{Tuple{Int,Int},Int}, from::Int, to::Int)::Nothing
    edges[(from, to)] = get(edges, (from, to), 0) + 1
    return nothing
end

"Counts a statement before it runs, so that it precedes its callee's steps."
function record_step!(recorder::Recorder, profile::Profile, statement::Int)::Step
    step = Step(statement, nothing)
    recorder.steps += 1
    profile.statements[statement].count += 1
    is_tracing(recorder) && push!(recorder.trace, step)
    return step
end

"The value as a number that JSON can hold, or `nothing`."
function as_number(recorder::Recorder, value::Any)::Union{Nothing,Int,Float64}
    value isa Base.IEEEFloat && return isfinite(value) ? Float64(value) : nothing
    fits = value isa Base.BitInteger && typemin(Int) <= value <= typemax(Int)
    return fits && !is_address(recorder, value) ? Int(value) : nothing
end

function widen_range!(observation::Observation, number::Union{Nothing,Int,Float64})::Nothing
    if isempty(observation.types) || number === nothing
        observation.least = observation.greatest = number
    elseif observation.least !== nothing
        observation.least = min(observation.least, number)
        observation.greatest = max(observation.greatest, number)
    end
    return nothing
end

function record_value!(recorder::Recorder, profile::Profile, step::Step, value::Any)::Nothing
    seen = step.seen = see(recorder, value)
    observation = profile.statements[step.statement]
    types = observation.types
    widen_range!(observation, as_number(recorder, value))
    isempty(types) && (observation.first = seen.value)
    observation.last = seen.value
    # A text that leaves something out cannot show that the value stayed the same.
    observation.constant &= seen.value == observation.first &&
                            (isempty(types) || !occursin(r"…|-element |×| items\)|address\)", seen.value))
    index = findfirst(pair -> pair.first == seen.type, types)
    index === nothing ? push!(types, seen.type => 1) : (types[index] = seen.type => types[index].second + 1)
    return nothing
end
