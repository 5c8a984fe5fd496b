# declarations.jl: the declaration that leaves a statement's type open: that of a field which it
# reads, or of a global. Julia keeps no line for either, so the source file is parsed again.

struct Declaration
    place::Place
    text::String   # such as "the field `weight::Real` of `Gain`"
end

const PARSED_FILES = Dict{String,Any}()

function parsed_file(file::String)::Any
    return get!(PARSED_FILES, file) do
        isabspath(file) && isfile(file) ? Meta.parseall(read(file, String); filename = file) : nothing
    end
end

"The name in `name`, `name::Type`, `name = value`, `Name{T} <: Super` and their like."
function declared_name(expression::Any)::Any
    Meta.isexpr(expression, (:(::), :(=), :const, :global, :(<:), :curly)) && return declared_name(expression.args[1])
    Meta.isexpr(expression, :macrocall) && return declared_name(last(expression.args))
    return expression
end

"The first statement outside of functions that passes the test, with its line; or `nothing`."
function find_statement(test::Function, expression::Any, line::Int = 0)::Union{Nothing,Tuple{Any,Int}}
    test(expression) && return (expression, line)
    Meta.isexpr(expression, (:toplevel, :block, :module, :macrocall, :if)) || return nothing
    for part in expression.args
        part isa LineNumberNode && (line = part.line)
        found = find_statement(test, part, line)
        found === nothing || return found
    end
    return nothing
end

"Where the function starts that holds this line, or else the line itself."
function definition_around(place::Place)::Place
    start = 0
    find_statement(parsed_file(place.file)) do statement
        is_function = Meta.isexpr(statement, (:function, :(=)), 2) && Meta.isexpr(statement.args[2], :block)
        opening = is_function ? get(statement.args[2].args, 1, nothing) : nothing
        opening isa LineNumberNode && opening.line <= place.line && (start = opening.line)
        return false
    end
    return start == 0 ? place : Place(place.file, start)
end

function field_declaration(type::DataType, field::Symbol)::Union{Nothing,Declaration}
    is_wanted(statement::Any)::Bool =
        Meta.isexpr(statement, :struct) && declared_name(statement.args[2]) === nameof(type)
    for constructor in methods(type.name.wrapper)
        file = String(constructor.file)
        definition = is_julias_own(constructor) ? nothing : find_statement(is_wanted, parsed_file(file))
        definition === nothing && continue
        found = find_statement(statement -> declared_name(statement) === field, definition[1].args[3])
        found === nothing && continue
        text = "the field `$field::$(spell_type(fieldtype(type, field)))` of `$(nameof(type))`"
        return Declaration(Place(file, found[2]), text)
    end
    return nothing
end

function global_declaration(name::Symbol, file::String)::Union{Nothing,Declaration}
    is_wanted(statement::Any)::Bool = Meta.isexpr(statement, (:(=), :global)) && declared_name(statement) === name
    found = find_statement(is_wanted, parsed_file(file))
    return found === nothing ? nothing : Declaration(Place(file, found[2]), "the global `$name`, which is not `const`")
end

function declaration_of(instance::MethodInstance, source::CodeInfo, index::Int)::Union{Nothing,Declaration}
    expression = right_side(source.code[index])
    if called_function(source, expression) in (getfield, getproperty) && length(expression.args) >= 3
        type = operand_type(instance, source, expression.args[2])
        field = constant_of(source, expression.args[3])
        is_field = isconcretetype(type) && field isa Some && field.value isa Symbol && hasfield(type, field.value)
        return is_field ? field_declaration(type, field.value) : nothing
    end
    places = places_of(source, index)
    for operand in (expression isa Expr ? expression.args : Any[expression])
        if operand isa GlobalRef && constant_of(operand) === nothing && !isempty(places)
            return global_declaration(operand.name, last(places).file)
        end
    end
    return nothing
end
