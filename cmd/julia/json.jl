# json.jl: writes JSON, for which Julia has nothing in its standard library.

"A JSON object. Members whose value is `nothing` are left out."
struct Object
    members::Vector{Pair{String,Any}}
end

object(members::Pair...)::Object = Object(Pair{String,Any}[members...])

write_json(io::IO, value::Union{Int,Float64,Bool})::Nothing = print(io, value)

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
