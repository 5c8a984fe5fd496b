# options.jl: the command line, and the errors that are the user's to mend.

const HELP = """
Usage: julia irlens.jl FILE.jl --call CALL... --out DIR [OPTION...]

Loads FILE.jl and steps through each call in its lowered, typed and optimized code.
Writes that code, its LLVM IR, its native code and the runs to DIR, for `irlens run DIR`.

  --call CALL      a call, such as 'f(1, 2.0; scale = 3)'; give as many as you like
  --out DIR        the folder to write to (default: \$IRLENS_OUT)
  --name NAME      the module's name (default: FILE without .jl)
  --depth N        follow callees N calls deep (default: 4)
  --base           follow callees into Base and the standard library too
  --functions N    follow no more callees once there are N functions (default: 200)
  --steps N        step N statements of a call, then run it natively (default: 200000)
  --trace N        keep the first N steps of a run for the stepper (default: 5000)
  --work N         count a call's work up to N statements, Base included (default: 20000000)
  --time N         time each call natively for N milliseconds; 0 for not at all (default: 400)
  -h, --help       show this text

Example:
  julia --project irlens.jl model.jl --call 'gradient(0.7, 40)' --out build/julia
"""

struct UserError <: Exception
    message::String
end

explain(exception::UserError)::String = exception.message
explain(exception::Any)::String = invokelatest(sprint, showerror, exception)

Base.@kwdef mutable struct Options
    file::String = ""
    calls::Vector{String} = String[]
    out::String = get(ENV, "IRLENS_OUT", "")
    name::String = ""
    base::Bool = false
    depth::Int = 4
    functions::Int = 200
    steps::Int = 200_000
    trace::Int = 5_000
    work::Int = 20_000_000
    time::Int = 400
end

usage_error(message::String)::Union{} = throw(UserError("$message (see --help)"))

function set_option!(options::Options, flag::String, rest::Vector{String})::Nothing
    flag in ("--call", "--out", "--name", "--depth", "--functions", "--steps", "--trace", "--work", "--time") ||
        usage_error("unknown option $flag")
    isempty(rest) && usage_error("$flag needs a value")
    field, value = Symbol(flag[3:end]), popfirst!(rest)
    if field === :call
        value in options.calls || push!(options.calls, value)
    elseif fieldtype(Options, field) === String
        setfield!(options, field, value)
    else
        number = something(tryparse(Int, value), -1)
        number >= 0 || usage_error("$flag needs a whole number, not '$value'")
        setfield!(options, field, number)
    end
    return nothing
end

function parse_options(rest::Vector{String})::Options
    options = Options()
    while !isempty(rest)
        word = popfirst!(rest)
        if word == "--base"
            options.base = true
        elseif startswith(word, "-")
            flag, value... = split(word, '='; limit = 2)
            set_option!(options, String(flag), isempty(value) ? rest : String[value[1]])
        elseif isempty(options.file)
            options.file = word
        else
            usage_error("expected one file, but got '$(options.file)' and '$word'")
        end
    end
    isempty(options.file) && usage_error("name a Julia file")
    isempty(options.calls) && usage_error("give at least one --call")
    isempty(options.out) && usage_error("give a folder with --out")
    isempty(options.name) && (options.name = splitext(basename(options.file))[1])
    return options
end
