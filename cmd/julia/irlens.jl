# irlens.jl: the Julia plugin. It writes the code that some calls reach, at every level of the
# compiler, and records of stepping through those calls. See docs/julia.md, or run it with --help.
module Irlens

# A run is short, so compiling the plugin costs more than running it.
Base.Experimental.@optlevel 0
Base.Experimental.@max_methods 1
@nospecialize

using Core: CodeInfo, MethodInstance, SSAValue
using Profile: Allocs
import CRC32c, InteractiveUtils, Random

include("options.jl")
include("compiler.jl")
include("spelling.jl")
include("catalog.jl")
include("declarations.jl")
include("remarks.jl")
include("recorder.jl")
include("foreign.jl")
include("weights.jl")
include("meter.jl")
include("interpreter.jl")
include("runs.jl")
include("native.jl")
include("json.jl")
include("records.jl")
include("machine_code.jl")

"Loads the user's file into `Main`, as `julia FILE` would."
function load(file::String)::Nothing
    isfile(file) || throw(UserError("$file: no such file"))
    try
        Base.include(Main, abspath(file))
    catch exception
        exception isa LoadError || rethrow()
        throw(UserError("$file:$(exception.line): $(explain(exception.error))"))
    end
    return nothing
end

"Runs the calls, and returns the name and the text of each file to write."
function inspect(options::Options, calls::Vector{Call})::Vector{Pair{String,String}}
    catalog = Catalog(options)
    roots = Entry[admit_call!(catalog, call) for call in calls]
    runs = Run[]
    for (call, root) in zip(calls, roots)
        append!(runs, run_call(catalog, call, root))
    end
    # This repeats each call many times, so it comes after all results have been taken.
    for run in runs
        run.costs === nothing || measure_natively!(run.costs, catalog, run.call, run.result)
    end
    entries = sort(catalog.entries; by = entry -> entry.symbol, alg = InsertionSort)
    files = Pair{String,String}[]
    for level in instances(Level)
        push!(files, "$level.jlir" => sprint(write_code, entries, level))
        push!(files, "$level.records.jsonl" => sprint(write_records, entries, runs, level))
    end
    push!(files, "ll" => machine_code(llvm_text, entries))
    push!(files, "s" => machine_code(assembly_text, entries))
    for run in runs
        isempty(run.mismatch) ||
            println(stderr, "irlens.jl: warning: $(run.call.text), $(run.level): $(run.mismatch)")
    end
    return files
end

function generate(options::Options)::Nothing
    (VERSION.major, VERSION.minor) in ((1, 10), (1, 12)) ||
        throw(UserError("Julia $VERSION is not supported; use 1.10 or 1.12"))
    # The user's code may change the working folder.
    folder, out = joinpath(dirname(abspath(options.file)), ""), abspath(options.out)
    mkpath(out)
    load(options.file)
    calls = Call[Call(text) for text in options.calls]
    for (suffix, text) in invokelatest(inspect, options, calls)
        write(joinpath(out, "$(options.name).$suffix"), replace(text, folder => ""))
    end
    next = Base.shell_escape("irlens", "run", options.out, "--source-root", dirname(joinpath(".", options.file)))
    println("Wrote $(joinpath(options.out, options.name)).*; next: $next")
    return nothing
end

function main(arguments::Vector{String})::Int
    try
        if "--help" in arguments || "-h" in arguments
            print(HELP)
        else
            generate(parse_options(arguments))
        end
        return 0
    catch exception
        exception isa Union{UserError,SystemError,Base.IOError} || rethrow()
        println(stderr, "irlens.jl: ", explain(exception))
        return 2
    end
end

end

exit(Irlens.main(splice!(ARGS, eachindex(ARGS))))
