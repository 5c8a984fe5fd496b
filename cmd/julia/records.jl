# records.jl: writes one level's .jlir file and its records, as docs/plugins.md describes them.

const LONGEST_OUTPUT = 65_536

"Change this with any price, or with what goes into a state, so that irlens compares like with like."
const METHOD = "julia 1"

function write_record(io::IO, kind::String, members::Pair...)::Nothing
    write_json(io, object("record" => kind, members...))
    println(io)
end

unless_empty(text::String)::Union{Nothing,String} = isempty(text) ? nothing : text

"Where a function's code comes from. For generated code, that need not be where its method is."
function origin_of(entry::Entry)::Place
    method, source = entry.instance.def, body_at(entry, typed).source
    for index in (isdefined(method, :generator) ? eachindex(source.code) : 1:0)
        places = places_of(source, index)
        is_elsewhere = !isempty(places) && places[1].line > 0 && places[1].file != String(method.file)
        is_elsewhere && return definition_around(places[1])
    end
    return Place(String(method.file), method.line)
end

function write_code(io::IO, entries::Vector{Entry}, level::Level)::Nothing
    println(io, "# julia ", VERSION)
    for entry in entries
        body, origin = body_at(entry, level), origin_of(entry)
        println(io, "# function ", entry.symbol)
        println(io, "# source ", origin.file, ":", origin.line)
        print(io, without_addresses(sprint(show, body.source)))
        level == lowered ? println(io) : println(io, " => ", body.result)
    end
end

members_of(declaration::Declaration)::Tuple =
    ("declared" => object("text" => declaration.text, "file" => declaration.place.file, "line" => declaration.place.line),)

function write_lattice(io::IO, symbol::String, statement::Union{Nothing,Int}, element::Any,
                       declaration::Union{Nothing,Declaration} = nothing)::Nothing
    write_record(io, "lattice", "function" => symbol, "statement" => statement,
                 "class" => lattice_class(element), "text" => spell_element(element), members_of(declaration)...)
end

function write_inference(io::IO, entry::Entry, body::Body)::Nothing
    symbol = entry.symbol
    write_lattice(io, symbol, nothing, body.result)
    used = used_statements(body.source)
    for (index, statement) in enumerate(body.source.code)
        element = inferred(body.source, index)
        # Inference does not work out a value that nothing uses, so its `Any` is no instability.
        ignored = element === Any && !(index in used) && !Meta.isexpr(statement, :(=))
        if !has_value(statement) || ignored
            write_record(io, "lattice", "function" => symbol, "statement" => index, "class" => "none")
        elseif lattice_class(element) in ("small_union", "abstract")
            write_lattice(io, symbol, index, element, declaration_of(entry.instance, body.source, index))
        else
            write_lattice(io, symbol, index, element)
        end
    end
end

function members_of(seen::Observation)::Tuple
    isempty(seen.types) && return ()
    return ("first" => seen.first, "last" => seen.last, "least" => seen.least, "greatest" => seen.greatest,
            "constant" => seen.constant, "types" => object(seen.types...))
end

"What a statement hands its work to, by name; or `nothing` if it does the work itself."
function callee_name(account::Account)::Union{Nothing,String}
    source = body_at(account.entry, optimized).source
    statement = source.code[account.statement]
    Meta.isexpr(statement, :invoke) && return without_counters(String(invoked_instance(statement.args[1]).def.name))
    Meta.isexpr(statement, :foreigncall) && statement.args[1] isa QuoteNode && return string(statement.args[1].value)
    callee = called_function(source, statement)
    return callee isa Function && !(callee isa Core.Builtin) ? brief(callee) : nothing
end

function members_of(account::Account)::Tuple
    cycles = round(Int, account.cycles + allocation_cycles(account.allocations, account.bytes))
    allocations = account.allocations == 0 ? () : ("allocations" => account.allocations, "bytes_allocated" => account.bytes)
    return ("steps" => account.steps, "cycles" => cycles, "callee" => callee_name(account), allocations...)
end

"Counts come from the ledger where there is one, since that covers the whole call."
function write_profile(io::IO, entry::Entry, profile::Union{Nothing,Profile}, ledger::Union{Nothing,Ledger})::Nothing
    counted = something(ledger, profile)
    statements = Any[]
    for (index, counter) in enumerate(ledger === nothing ? profile.statements : ledger.accounts)
        counter.count == 0 && continue
        values = profile === nothing ? () : members_of(profile.statements[index])
        costs = ledger === nothing ? () : members_of(counter)
        push!(statements, object("statement" => index, "count" => counter.count, values..., costs...))
    end
    edges = Any[Any[edge..., counted.edges[edge]] for edge in sort!(collect(keys(counted.edges)); alg = MergeSort)]
    write_record(io, "profile", "function" => entry.symbol, "calls" => counted.calls,
                 "statements" => statements, "edges" => edges)
end

function members_of(costs::Costs)::Tuple
    meter = costs.meter
    work = meter === nothing ? () :
        ("steps" => meter.steps, "cycles" => counted_cycles(costs), "unknown_calls" => meter.unknown_calls)
    timing = costs.timed_cycles === nothing ? () : ("timed_cycles" => costs.timed_cycles, "processor" => Sys.CPU_NAME)
    return (work..., "allocations" => costs.allocations, "bytes_allocated" => costs.bytes, timing...)
end

members_of(seen::Seen)::Tuple = ("value" => seen.value, "type" => seen.type)
members_of(::Nothing)::Tuple = ()

write_event(io::IO, step::Step)::Nothing =
    write_record(io, "step", "statement" => step.statement, members_of(step.seen)...)
write_event(io::IO, leave::Leave)::Nothing = write_record(io, "leave", members_of(leave.seen)...)
write_event(io::IO, enter::Enter)::Nothing =
    write_record(io, "enter", "function" => enter.symbol,
                 "arguments" => Any[object(members_of(seen)...) for seen in enter.arguments])

function write_run(io::IO, entries::Vector{Entry}, run::Run)::Nothing
    result = run.result
    value = shorten(result.value, 2 * BRIEF_LENGTH)
    notes = result.threw ? String["threw $value", run.notes...] : run.notes
    state = CRC32c.crc32c("$(result.value)\n$(result.arguments)\n" *
                          (length(result.output) > LONGEST_OUTPUT ? result.output : ""))
    write_record(io, "run", "case" => run.call.text, "function" => run.root.symbol,
                 "outcome" => result.threw ? "trapped" : "returned",
                 "return" => result.threw ? nothing : value,
                 "output" => unless_empty(shorten(result.output, LONGEST_OUTPUT)),
                 "state" => string(state; base = 16, pad = 8),
                 "message" => unless_empty(join(notes, "; ")),
                 "mismatch" => unless_empty(run.mismatch), "method" => METHOD, "stepped" => run.recorder.steps, members_of(run.costs)...)
    meter = run.costs === nothing ? nothing : run.costs.meter
    for entry in entries
        index = findfirst(profile -> profile.entry === entry, run.recorder.profiles)
        profile = index === nothing ? nothing : run.recorder.profiles[index]
        ledger = meter === nothing ? nothing : get(meter.ledgers, entry, nothing)
        (profile === nothing && ledger === nothing) || write_profile(io, entry, profile, ledger)
    end
    for event in run.recorder.trace
        write_event(io, event)
    end
end

function write_records(io::IO, entries::Vector{Entry}, runs::Vector{Run}, level::Level)::Nothing
    write_record(io, "header", "version" => 1)
    for entry in entries
        body = body_at(entry, level)
        level == lowered || write_inference(io, entry, body)
        for (index, text) in enumerate(level == typed ? call_remarks(entry) : String[])
            isempty(text) || write_record(io, "remark", "function" => entry.symbol, "statement" => index, "text" => text)
        end
        for (index, callees) in enumerate(body.callees), callee in callees
            write_record(io, "call", "function" => entry.symbol, "statement" => index, "callee" => callee)
        end
    end
    for run in runs
        run.level == level && write_run(io, entries, run)
    end
end
