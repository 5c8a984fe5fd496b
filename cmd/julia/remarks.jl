# remarks.jl: what became of each call of the typed code: whether it was inlined, and its effects.

"The line of each call that is left in optimized code, with its method, or `nothing` if it is dynamic."
function remaining_calls(source::CodeInfo)::Vector{Pair{Int,Any}}
    calls = Pair{Int,Any}[]
    for (index, statement) in enumerate(source.code)
        places = Meta.isexpr(statement, (:invoke, :call)) ? places_of(source, index) : Place[]
        length(places) == 1 || continue
        if statement.head === :invoke
            push!(calls, places[1].line => invoked_instance(statement.args[1]).def)
        elseif !(called_function(source, statement) isa Core.Builtin)
            push!(calls, places[1].line => nothing)
        end
    end
    return calls
end

function fate_of_call(entry::Entry, index::Int, remaining::Vector{Pair{Int,Any}})::String
    source = body_at(entry, typed).source
    statement, places = source.code[index], places_of(source, index)
    is_call = Meta.isexpr(right_side(statement), :call) && !(called_function(source, statement) isa Core.Builtin)
    (is_call && !isempty(places)) || return ""
    remains(method::Any)::Bool = any(call -> call.first == places[1].line && call.second === method, remaining)
    callees = inferred_callees(entry, typed, index)
    isempty(callees) && return remains(nothing) ? "dynamic" : ""
    fate = any(callee -> remains(callee.def), callees) ? "not inlined" : "inlined"
    length(callees) == 1 || return "split $(length(callees)) ways, $fate"
    return rstrip("$fate $(effects_of(callees[1]))")
end

"By statement of the typed code; empty for most."
function call_remarks(entry::Entry)::Vector{String}
    remaining = remaining_calls(body_at(entry, optimized).source)
    return String[fate_of_call(entry, index, remaining) for index in eachindex(body_at(entry, typed).source.code)]
end
