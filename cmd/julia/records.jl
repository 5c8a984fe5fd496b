# records.jl: writes one level's .jlir file and its records, as docs/plugins.md describes them.

const LONGEST_OUTPUT = 65_536

"A JSON object. Members whose value is `nothing` are left out."
struct Object
    members::Vector{Pair{String,Any}}
end

object(members::Pair...)::Object = Object(Pair{String,Any}[members...])

write_json(io::IO, value::Union{Int,Bool})::Nothing = print(io, value)

function write_json(io::IO, text::String)::Nothing
    print(io, '"')
    for character in text
        if !isvalid(character) || character == '\0'
            print(io, replace(escape_string(string(character)), "\\" => "\\\\"))
        elseif character < ' '
            print(io, "\\u", string(UInt32(character); base = 16, pad = 4))
        else
            character in ('"', '\\') && print(io, '\\')
            print(io, character)
        end
    end
    print(io, '"')
end

function write_json(io::IO, items::Vector{Any})::Nothing
    print(io, '[')
    for (index, item) in enumerate(items)
        index > 1 && print(io, ',')
        write_json(io, item)
    end
    print(io, ']')
end

function write_json(io::IO, value::Object)::Nothing
    print(io, '{')
    separator = ""
    for (key, member) in value.members
        member === nothing && continue
        print(io, separator)
        write_json(io, key)
        print(io, ':')
        write_json(io, member)
        separator = ","
    end
    print(io, '}')
end

function write_record(io::IO, kind::String, members::Pair...)::Nothing
    write_json(io, object("record" => kind, members...))
    println(io)
end

unless_empty(text::String)::Union{Nothing,String} = isempty(text) ? nothing : text

function write_code(io::IO, entries::Vector{Entry}, level::Level)::Nothing
    println(io, "# julia ", VERSION)
    for entry in entries
        body, method = body_at(entry, level), entry.instance.def
        println(io, "# function ", entry.symbol)
        println(io, "# source ", method.file, ":", method.line)
        print(io, without_addresses(sprint(show, body.source)))
        level == lowered ? println(io) : println(io, " => ", body.result)
    end
end

function write_lattice(io::IO, symbol::String, statement::Union{Nothing,Int}, element::Any)::Nothing
    write_record(io, "lattice", "function" => symbol, "statement" => statement,
                 "class" => lattice_class(element), "text" => spell_element(element))
end

function write_inference(io::IO, symbol::String, body::Body)::Nothing
    write_lattice(io, symbol, nothing, body.result)
    used = used_statements(body.source)
    for (index, statement) in enumerate(body.source.code)
        element = inferred(body.source, index)
        # Inference does not work out a value that nothing uses, so its `Any` is no instability.
        ignored = element === Any && !(index in used) && !Meta.isexpr(statement, :(=))
        if has_value(statement) && !ignored
            write_lattice(io, symbol, index, element)
        else
            write_record(io, "lattice", "function" => symbol, "statement" => index, "class" => "none")
        end
    end
end

function write_profile(io::IO, profile::Profile)::Nothing
    statements = Any[]
    for (index, seen) in enumerate(profile.statements)
        seen.count == 0 && continue
        values = isempty(seen.types) ? () :
            ("first" => seen.first, "last" => seen.last, "constant" => seen.constant,
             "types" => object(seen.types...))
        push!(statements, object("statement" => index, "count" => seen.count, values...))
    end
    edges = Any[Any[edge..., profile.edges[edge]] for edge in sort!(collect(keys(profile.edges)); alg = MergeSort)]
    write_record(io, "profile", "function" => profile.entry.symbol, "calls" => profile.calls,
                 "statements" => statements, "edges" => edges)
end

members_of(seen::Seen)::Tuple = ("value" => seen.value, "type" => seen.type)
members_of(::Nothing)::Tuple = ()

write_event(io::IO, step::Step)::Nothing =
    write_record(io, "step", "statement" => step.statement, members_of(step.seen)...)
write_event(io::IO, leave::Leave)::Nothing = write_record(io, "leave", members_of(leave.seen)...)
write_event(io::IO, enter::Enter)::Nothing =
    write_record(io, "enter", "function" => enter.symbol,
                 "arguments" => Any[object(members_of(seen)...) for seen in enter.arguments])

function write_run(io::IO, run::Run)::Nothing
    result = run.result
    value = shorten(result.value, 2 * BRIEF_LENGTH)
    notes = result.threw ? String["threw $value", run.notes...] : run.notes
    state = CRC32c.crc32c("$(result.value)\n$(result.arguments)\n" *
                          (length(result.output) > LONGEST_OUTPUT ? result.output : ""))
    write_record(io, "run", "case" => run.case, "function" => run.root.symbol,
                 "outcome" => result.threw ? "trapped" : "returned",
                 "return" => result.threw ? nothing : value,
                 "output" => unless_empty(shorten(result.output, LONGEST_OUTPUT)),
                 "state" => string(state; base = 16, pad = 8),
                 "message" => unless_empty(join(notes, "; ")),
                 "mismatch" => unless_empty(run.mismatch), "steps" => run.recorder.steps)
    for profile in run.recorder.profiles
        write_profile(io, profile)
    end
    for event in run.recorder.trace
        write_event(io, event)
    end
end

function write_records(io::IO, entries::Vector{Entry}, runs::Vector{Run}, level::Level)::Nothing
    write_record(io, "header", "version" => 1)
    for entry in entries
        body = body_at(entry, level)
        level == lowered || write_inference(io, entry.symbol, body)
        for (index, callees) in enumerate(body.callees), callee in callees
            write_record(io, "call", "function" => entry.symbol, "statement" => index, "callee" => callee)
        end
    end
    for run in runs
        run.level == level && write_run(io, run)
    end
end
