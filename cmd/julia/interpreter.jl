# interpreter.jl: runs a CodeInfo statement by statement. One interpreter serves lowered and typed
# code (slots) and optimized code (φ, π, φᶜ and ϒ nodes). Callees outside the catalog run natively,
# unless a meter is counting the whole call.

"The content of a variable that has no value. φ and ϒ nodes may copy it."
struct Undefined end

"Ends a run that has used up its steps. The interpreted code cannot catch it."
struct OutOfSteps <: Exception end

const DEEPEST_FRAME = 200
const INERT_HEADS = (:meta, :inbounds, :loopinfo, :gc_preserve_begin, :gc_preserve_end, :inline,
                     :noinline, :purity, :aliasscope, :popaliasscope, :code_coverage_effect, :latestworld)
const CONTROL_HEADS = (:enter, :leave, :pop_exception, :throw_undef_if_not)
const VALUE_HEADS = (:call, :invoke, :invoke_modify, :new, :splatnew, :foreigncall, :isdefined,
                     :static_parameter, :boundscheck, :the_exception, :copyast)

"What is worked out once for each function."
struct Plan
    obstacle::String                           # why it cannot be stepped, or empty
    phis::Vector{Union{Nothing,Vector{Int}}}   # for the first statement of each block, the block's φ nodes
    builtins::Vector{Union{Nothing,Vector{Any}}}   # for a plain call of a builtin, it and its operands
    weights::Vector{Float64}                   # only for a meter
end

Base.@kwdef mutable struct Machine
    const catalog::Catalog
    const level::Level
    const recorder::Recorder
    const stubs::Stubs
    const meter::Union{Nothing,Meter} = nothing   # with one, the recorder stays empty
    const arguments::Vector{Any} = Any[]     # of the builtin that is being called
    const plans::IdDict{Entry,Plan} = IdDict{Entry,Plan}()
    const dispatched::IdDict{Any,Any} = IdDict{Any,Any}()   # method instances, by signature
    const notes::Vector{String} = String[]   # what ran natively, and why
    violation::String = ""                   # the first value that contradicts inference
    depth::Int = 0
    guards::Int = 0                          # functions outside the catalog that have entered a try region
end

Base.@kwdef mutable struct Frame
    const entry::Entry
    const source::CodeInfo
    const plan::Plan
    const profile::Union{Nothing,Profile}
    const ledger::Union{Nothing,Ledger}
    const slots::Vector{Any}
    const parameters::Vector{Any}
    const values::Vector{Any}            # by statement
    const incoming::Vector{Any}          # by statement: what a φ or φᶜ node will read
    const regions::Vector{Int} = Int[]   # the `enter` statements of the open try regions
    const catching::Vector{Int} = Int[]  # those of the running handlers
    exception::Any = nothing
    previous::Int = 0
    next::Int = 1                        # 0 once the function has returned
    result::Any = Undefined()
end

function has_value(statement::Any)::Bool
    statement isa Expr && return !(statement.head in INERT_HEADS || statement.head in CONTROL_HEADS)
    return !(statement isa Union{Nothing,Core.GotoNode,Core.GotoIfNot,Core.ReturnNode,Core.NewvarNode} ||
             is_enter(statement))
end

function obstacle(statement::Any)::String
    !JULIA_1_10 && is_enter(statement) && isdefined(statement, :scope) && return "it sets a scoped value"
    expression = right_side(statement)
    steppable = !(expression isa Expr) || !has_value(expression) || expression.head in VALUE_HEADS
    return steppable ? "" : "it uses $(expression.head)"
end

"Builtins that call other functions, or that depend on the world age."
const INTRICATE_BUILTINS = (:_apply_iterate, :llvmcall, :cglobal, :getglobal, :setglobal!, :invoke, :applicable)

function plan_builtin(source::CodeInfo, statement::Any)::Union{Nothing,Vector{Any}}
    callee = Meta.isexpr(statement, :call) ? called_function(source, statement) : nothing
    (callee isa Core.Builtin && !(nameof(callee) in INTRICATE_BUILTINS)) || return nothing
    operands = Any[callee]
    for operand in statement.args[2:end]
        constant = constant_of(operand)
        (constant !== nothing || operand isa Union{SSAValue,Core.Argument}) || return nothing
        push!(operands, constant === nothing ? operand : constant)
    end
    return operands
end

function make_plan(source::CodeInfo, is_metered::Bool)::Plan
    phis = Union{Nothing,Vector{Int}}[nothing for _ in source.code]
    for block in block_ranges(source)
        phis[first(block)] = Int[index for index in block if source.code[index] isa Core.PhiNode]
    end
    builtins = Union{Nothing,Vector{Any}}[plan_builtin(source, statement) for statement in source.code]
    return Plan(maximum(obstacle, source.code), phis, builtins, is_metered ? weigh(source) : Float64[])
end

function static_parameters(instance::MethodInstance, call::Vector{Any})::Vector{Any}
    parameters = Any[instance.sparam_vals...]
    any(parameter -> parameter isa TypeVar, parameters) || return parameters
    found = ccall(:jl_type_intersection_with_env, Any, (Any, Any), signature_of(call), instance.def.sig)
    return Any[found[2]...]
end

undefined_values(count::Int)::Vector{Any} = fill!(Vector{Any}(undef, count), Undefined())

function open_frame(machine::Machine, entry::Entry, plan::Plan, call::Vector{Any})::Frame
    source, method = body_at(entry, machine.level).source, entry.instance.def
    count = Int(method.nargs)
    arguments = method.isva ? push!(call[1:count-1], (call[count:end]...,)) : call
    slots = copyto!(undefined_values(max(count, length(source.slotnames))), arguments)
    meter = machine.meter
    return Frame(; entry, source, plan, slots,
                 profile = meter === nothing ? record_enter!(machine.recorder, entry, machine.level, arguments[2:end]) : nothing,
                 ledger = meter === nothing ? nothing : open_ledger!(meter, entry),
                 parameters = static_parameters(entry.instance, call),
                 values = undefined_values(length(source.code)),
                 incoming = undefined_values(length(source.code)))
end

# Calls. In each, `call` is the function followed by its arguments.

function invoke_natively(instance::MethodInstance, call::Vector{Any})::Any
    arguments = call[2:end]
    return ccall(:jl_invoke, Any, (Any, Ptr{Any}, UInt32, Any), call[1], arguments, length(arguments), instance)
end

function step_function(machine::Machine, entry::Entry, call::Vector{Any})::Any
    meter = machine.meter
    plan = get!(() -> make_plan(body_at(entry, machine.level).source, meter !== nothing), machine.plans, entry)
    meter === nothing || machine.depth < DEEPEST_FRAME || throw(OutOfSteps())
    reason = machine.depth < DEEPEST_FRAME ? plan.obstacle : "it was over $DEEPEST_FRAME calls deep"
    if !isempty(reason)
        note = "$(entry.symbol) ran natively, because $reason"
        note in machine.notes || push!(machine.notes, note)
        meter === nothing || (meter.unknown_calls += 1)
        meter !== nothing && machine.depth == 0 && throw(OutOfSteps())
        return invokelatest(invoke_natively, entry.instance, call)
    end
    frame = open_frame(machine, entry, plan, call)
    account, guards = meter === nothing ? nothing : meter.account, machine.guards
    machine.depth += 1
    try
        run_guarded!(machine, frame)
        return frame.result
    finally
        machine.depth -= 1
        machine.guards = guards
        if meter === nothing
            record_leave!(machine.recorder, frame.next == 0 ? see(machine.recorder, frame.result) : nothing)
        else
            meter.account = account
        end
    end
end

function follow!(machine::Machine, frame::Frame, instance::MethodInstance)::Union{Nothing,Entry}
    machine.meter === nothing || return follow_for_meter!(machine.meter, machine.catalog, instance)
    callee = admit!(machine.catalog, instance, frame.entry.depth + 1)
    callee === nothing || link!(frame.entry, machine.level, frame.previous, callee)
    return callee
end

function call_instance(machine::Machine, frame::Frame, instance::MethodInstance, call::Vector{Any})::Any
    callee = follow!(machine, frame, instance)
    return callee === nothing ? invokelatest(invoke_natively, instance, call) : step_function(machine, callee, call)
end

function call_function(machine::Machine, frame::Frame, call::Vector{Any})::Any
    needs_compiler(call[1]) && return call_compiled_intrinsic(machine.stubs, call)
    if call[1] === Core._apply_iterate
        arguments = invokelatest(Core._apply_iterate, call[2], tuple, call[4:end]...)
        return call_function(machine, frame, Any[call[3], arguments...])
    end
    signature = call[1] isa Core.Builtin ? nothing : signature_of(call)
    instance = signature === nothing ? nothing : get!(() -> dispatch(signature), machine.dispatched, signature)
    callee = instance === nothing ? nothing : follow!(machine, frame, instance)
    return callee === nothing ? invokelatest(call...) : step_function(machine, callee, call)
end

"Most statements of optimized code come here, so this allocates nothing of its own."
function call_builtin(machine::Machine, frame::Frame, operands::Vector{Any})::Any
    arguments, count = machine.arguments, length(operands) - 1
    length(arguments) < count && resize!(arguments, count)
    for position in 1:count
        operand = operands[position+1]
        arguments[position] = operand isa Some{Any} ? operand.value : peek(frame, operand)
    end
    return ccall(:jl_apply_generic, Any, (Any, Ptr{Any}, UInt32), operands[1], arguments, count)
end

# Operands and expressions.

"An operand's value, which may be `Undefined()`."
function peek(frame::Frame, operand::Any)::Any
    operand isa SSAValue && return frame.values[operand.id]
    operand isa Core.Argument && return frame.slots[operand.n]
    is_slot(operand) && return frame.slots[operand.id]
    operand isa QuoteNode && return operand.value
    if operand isa GlobalRef
        defined = invokelatest(isdefined, operand.mod, operand.name)
        return defined ? invokelatest(getglobal, operand.mod, operand.name) : Undefined()
    elseif Meta.isexpr(operand, :static_parameter)
        parameter = frame.parameters[operand.args[1]]
        return parameter isa TypeVar ? Undefined() : parameter
    end
    return operand
end

function variable_name(frame::Frame, operand::Any)::Symbol
    operand isa GlobalRef && return operand.name
    is_slot(operand) && return frame.source.slotnames[operand.id]
    signature = frame.entry.instance.def.sig
    for _ in 2:operand.args[1]
        signature = signature.body
    end
    return signature.var.name
end

function evaluate(machine::Machine, frame::Frame, operand::Any)::Any
    operand isa Expr && operand.head !== :static_parameter && return evaluate_expression(machine, frame, operand)
    value = peek(frame, operand)
    value isa Undefined && !(operand isa SSAValue) && throw(UndefVarError(variable_name(frame, operand)))
    return value
end

evaluate_all(machine::Machine, frame::Frame, operands::Vector{Any})::Vector{Any} =
    Any[evaluate(machine, frame, operand) for operand in operands]

"Makes an object without running its constructors."
construct(type::Any, fields::Vector{Any})::Any =
    ccall(:jl_new_structv, Any, (Any, Ptr{Any}, UInt32), type, fields, length(fields))

function evaluate_expression(machine::Machine, frame::Frame, expression::Expr)::Any
    head, operands = expression.head, expression.args
    head === :the_exception && return frame.exception
    head === :boundscheck && return isempty(operands) || operands[1]
    head === :isdefined && return !(peek(frame, operands[1]) isa Undefined)
    head === :foreigncall && (operands = Any[operands[1], operands[6:5+length(operands[3])]...])
    values = evaluate_all(machine, frame, head in (:invoke, :invoke_modify) ? operands[2:end] : operands)
    head === :new && return construct(values[1], values[2:end])
    head === :splatnew && return construct(values[1], Any[values[2]...])
    head === :copyast && return values[1] isa Expr ? copy(values[1]) : values[1]
    result = if head === :foreigncall
        machine.meter === nothing || charge_foreign_call!(machine.meter, values[1], values[2:end])
        call_c(machine.stubs, expression, frame.entry.instance.def, frame.parameters, values[1], values[2:end])
    elseif head === :invoke
        call_instance(machine, frame, invoked_instance(operands[1]), values)
    else
        call_function(machine, frame, values)
    end
    machine.meter === nothing && track_address!(machine.recorder, values, result)
    return result
end

# Statements.

"The φ nodes of a block read all their inputs before any of them is written."
function enter_block!(frame::Frame, phis::Vector{Int})::Nothing
    for index in phis
        phi = frame.source.code[index]::Core.PhiNode
        frame.incoming[index] = Undefined()
        for edge in 1:length(phi.edges)
            if phi.edges[edge] == frame.previous && isassigned(phi.values, edge)
                frame.incoming[index] = peek(frame, phi.values[edge])
            end
        end
    end
    frame.previous == 0 && return nothing
    frame.profile === nothing || record_edge!(frame.profile.edges, frame.previous, frame.next)
    frame.ledger === nothing || record_edge!(frame.ledger.edges, frame.previous, frame.next)
    return nothing
end

"Runs a statement that has a value, and returns that."
function compute!(machine::Machine, frame::Frame, statement::Any, index::Int)::Any
    statement isa Union{Core.PhiNode,Core.PhiCNode} && return frame.incoming[index]
    statement isa Core.PiNode && return peek(frame, statement.val)
    if statement isa Core.UpsilonNode
        value = isdefined(statement, :val) ? peek(frame, statement.val) : Undefined()
        for (reader, node) in enumerate(frame.source.code)
            node isa Core.PhiCNode && SSAValue(index) in node.values && (frame.incoming[reader] = value)
        end
        return value
    end
    value = evaluate(machine, frame, right_side(statement))
    if Meta.isexpr(statement, :(=))
        target = statement.args[1]
        target isa GlobalRef ? invokelatest(setglobal!, target.mod, target.name, value) :
                               (frame.slots[target.id] = value)
    end
    return value
end

"Runs any other statement. Returns a branch's condition or a return's value, else `Undefined()`."
function control!(machine::Machine, frame::Frame, statement::Any, index::Int)::Any
    if statement isa Core.GotoNode
        frame.next = statement.label
    elseif statement isa Core.GotoIfNot
        condition = evaluate(machine, frame, statement.cond)
        condition isa Bool || throw(TypeError(:if, "", Bool, condition))
        condition || (frame.next = statement.dest)
        return condition
    elseif statement isa Core.ReturnNode
        isdefined(statement, :val) || error("reached code that was inferred to be unreachable")
        frame.result = evaluate(machine, frame, statement.val)
        frame.next = 0
        return frame.result
    elseif statement isa Core.NewvarNode
        frame.slots[statement.slot.id] = Undefined()
    elseif is_enter(statement)
        push!(frame.regions, index)
        is_outsider(frame.entry) && (machine.guards += 1)
    elseif Meta.isexpr(statement, :leave)
        resize!(frame.regions, length(frame.regions) - regions_left(statement, frame.source))
    elseif Meta.isexpr(statement, :pop_exception)
        handler = findlast(enter -> SSAValue(enter) === statement.args[1], frame.catching)
        handler === nothing || resize!(frame.catching, handler - 1)
    elseif Meta.isexpr(statement, :throw_undef_if_not)
        evaluate(machine, frame, statement.args[2]) || throw(UndefVarError(statement.args[1]))
    end
    return Undefined()
end

function agrees(value::Any, element::Any)::Bool
    # Each run makes its own type variables, so a type that holds one is never the inferred object.
    value isa Union{TypeVar,UnionAll} && return true
    value isa Type && Base.has_free_typevars(value) && return true
    return element isa Core.Const ? value === element.val : value isa widen(element)
end

function check_inference!(machine::Machine, frame::Frame, index::Int, value::Any)::Nothing
    element = inferred(frame.source, index)
    if !agrees(value, element) && isempty(machine.violation)
        machine.violation = "%$index of $(frame.entry.symbol) was $(brief(value)), " *
                            "but was inferred $(spell_element(element))"
    end
    return nothing
end

function step_with_meter!(machine::Machine, frame::Frame, meter::Meter)::Nothing
    # A try region of Base may hold a lock, so the run is not abandoned there.
    meter.steps < machine.catalog.options.work || machine.guards > 0 || throw(OutOfSteps())
    index = frame.next
    statement, phis, builtin = frame.source.code[index], frame.plan.phis[index], frame.plan.builtins[index]
    phis === nothing || enter_block!(frame, phis)
    frame.previous, frame.next = index, index + 1
    ledger = frame.ledger
    if ledger !== nothing
        meter.account = ledger.accounts[index]
        ledger.accounts[index].count += 1
    end
    account = meter.account::Account
    account.steps += 1
    account.cycles += frame.plan.weights[index]
    meter.steps += 1
    if builtin !== nothing
        frame.values[index] = call_builtin(machine, frame, builtin)
    elseif has_value(statement)
        frame.values[index] = compute!(machine, frame, statement, index)
    else
        control!(machine, frame, statement, index)
        statement === nothing && (frame.values[index] = nothing)
    end
    return nothing
end

function step!(machine::Machine, frame::Frame)::Nothing
    machine.recorder.steps < machine.catalog.options.steps || throw(OutOfSteps())
    index = frame.next
    statement, phis = frame.source.code[index], frame.plan.phis[index]
    phis === nothing || enter_block!(frame, phis)
    frame.previous, frame.next = index, index + 1
    step = record_step!(machine.recorder, frame.profile, index)
    if has_value(statement)
        value = frame.values[index] = compute!(machine, frame, statement, index)
        value isa Undefined || check_inference!(machine, frame, index, value)
    else
        value = control!(machine, frame, statement, index)
        statement === nothing && (frame.values[index] = nothing)
    end
    value isa Undefined || record_value!(machine.recorder, frame.profile, step, value)
    return nothing
end

"""
Steps until the function returns or the innermost handler ends, catching for the try regions beyond
the first `outer_regions`. A handler runs inside a real `catch`, so that `rethrow()` finds its exception.
"""
function run_guarded!(machine::Machine, frame::Frame, outer_regions::Int = 0)::Nothing
    handlers, handled, meter = length(frame.catching), frame.exception, machine.meter
    running() = frame.next != 0 && length(frame.catching) >= handlers
    while running()
        try
            while running()
                meter === nothing ? step!(machine, frame) : step_with_meter!(machine, frame, meter)
            end
        catch exception
            catch_in_frame!(machine, frame, exception, outer_regions, handlers)
            frame.exception = handled
        end
    end
    return nothing
end

"Runs the handler of the exception in flight, and of any that the handler throws in turn."
function catch_in_frame!(machine::Machine, frame::Frame, exception::Any, outer_regions::Int, handlers::Int)::Nothing
    region = findlast(enter -> catch_target(frame.source.code[enter]) != 0, frame.regions)
    (exception isa OutOfSteps || region === nothing || region <= outer_regions) && rethrow()
    enter = frame.regions[region]
    # Julia 1.10 leaves it to the handler's first statement to end the region.
    resize!(frame.regions, JULIA_1_10 ? region : region - 1)
    push!(resize!(frame.catching, handlers), enter)
    frame.exception, frame.previous, frame.next = exception, enter, catch_target(frame.source.code[enter])
    try
        run_guarded!(machine, frame, region - 1)
    catch another
        catch_in_frame!(machine, frame, another, outer_regions, handlers)
    end
    return nothing
end
