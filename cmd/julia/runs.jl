# runs.jl: a --call, run natively and then at each level, each time on fresh arguments.

struct Call
    text::String
    prepare::Function   # evaluates the function and its arguments
end

function gather(callee::Any, arguments::Any...; keywords...)::Vector{Any}
    isempty(keywords) && return Any[callee, arguments...]
    return Any[Core.kwcall, values(keywords), callee, arguments...]
end

function Call(text::String)
    expression = Meta.parse(text; raise = false)
    Meta.isexpr(expression, :call) ||
        throw(UserError("--call '$text': expected one call, such as 'f(1, 2.0)'"))
    callee, arguments... = expression.args
    keywords = !isempty(arguments) && Meta.isexpr(arguments[1], :parameters) ? Any[popfirst!(arguments)] : Any[]
    try
        # One function for all runs, so that a closure among the arguments keeps its type.
        return Call(text, Core.eval(Main, :(() -> $gather($(keywords...), $callee, $(arguments...)))))
    catch exception
        throw(UserError("--call '$text': $(explain(exception))"))
    end
end

function prepare(call::Call)::Vector{Any}
    Random.seed!(0)
    try
        return invokelatest(call.prepare)
    catch exception
        throw(UserError("--call '$(call.text)': $(explain(exception))"))
    end
end

function admit_call!(catalog::Catalog, call::Call)::Entry
    signature = signature_of(prepare(call))
    instance = dispatch(signature)
    if instance === nothing
        wanted = sprint(Base.show_tuple_as_call, :call, signature)
        throw(UserError("--call '$(call.text)': no single method matches $wanted"))
    end
    entry = admit!(catalog, instance, 0)
    entry === nothing && throw(UserError("--call '$(call.text)': Julia cannot produce its code"))
    return entry
end

struct Result
    threw::Bool
    value::String       # what was returned or thrown
    arguments::String   # those that the call changed, as it left them; or empty
    output::String
end

function spell_changes(values::Vector{Any}, before::Vector{String})::String
    after = String[in_full(value) for value in values]
    return join(String["$position: $text" for (position, text) in enumerate(after) if text != before[position]], ", ")
end

"Applies `execute` to a fresh call. Returns `nothing` if it ran out of steps."
function observe(execute::Function, call::Call)::Union{Nothing,Result}
    values = prepare(call)
    before = String[in_full(value) for value in values]
    return mktemp() do path, output
        threw, value = try
            false, redirect_stdout(() -> execute(values), output)
        catch exception
            exception isa OutOfSteps && return nothing
            true, exception
        end
        flush(output)
        return Result(threw, in_full(value), spell_changes(values, before), read(path, String))
    end
end

"How a stepped result differs from the native one, or empty."
function difference(stepped::Result, native::Result)::String
    if stepped.threw != native.threw || stepped.value != native.value
        return "native code $(native.threw ? "threw" : "returned") $(shorten(native.value, BRIEF_LENGTH))"
    end
    stepped.arguments == native.arguments || return "native code left other values in the arguments"
    return stepped.output == native.output ? "" : "native code printed something else"
end

struct Run
    call::Call
    root::Entry
    level::Level
    result::Result
    notes::Vector{String}
    mismatch::String
    recorder::Recorder
    costs::Union{Nothing,Costs}   # only the optimized level has them, and only if the call returned
end

"Returns `nothing` if the call was not counted to its end."
function count_work(catalog::Catalog, call::Call, root::Entry, stubs::Stubs)::Union{Nothing,Meter}
    meter = Meter()
    machine = Machine(; catalog, level = optimized, recorder = Recorder(; trace_limit = 0), stubs, meter)
    result = observe(values -> step_function(machine, root, values), call)
    return result === nothing || result.threw ? nothing : meter
end

function run_call(catalog::Catalog, call::Call, root::Entry)::Vector{Run}
    native = observe(values -> invokelatest(values...), call)
    runs, stubs = Run[], Stubs()
    costs = native.threw ? nothing : Costs(; meter = count_work(catalog, call, root, stubs))
    for level in instances(Level)
        recorder = Recorder(; trace_limit = catalog.options.trace)
        machine = Machine(; catalog, level, recorder, stubs)
        result = observe(values -> step_function(machine, root, values), call)
        if result === nothing
            push!(machine.notes, "stepping stopped after $(recorder.steps) statements; the result is that of native code")
        elseif (differs = difference(result, native)) != ""
            # The stepper rounds `muladd` and `@simd` in its own way. That is no fault of the code.
            push!(machine.notes, "the steps end differently: $differs")
            println(stderr, "irlens.jl: warning: $(call.text), $level: $(last(machine.notes))")
        end
        own_costs = level == optimized ? costs : nothing
        if own_costs !== nothing && own_costs.meter === nothing
            push!(machine.notes, "its work could not be counted to the end, so it has no steps or cycles")
        end
        push!(runs, Run(call, root, level, native, machine.notes, machine.violation, recorder, own_costs))
    end
    return runs
end
