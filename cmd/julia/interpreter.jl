# interpreter.jl: runs a CodeInfo statement by statement. One interpreter serves lowered and typed
# code (slots) and optimized code (φ, π, φᶜ and ϒ nodes). Callees outside the catalog run natively.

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
end

Base.@kwdef mutable struct Machine
    const catalog::Catalog
    const level::Level
    const recorder::Recorder
    const stubs::Stubs
    const plans::IdDict{Entry,Plan} = IdDict{Entry,Plan}()
    const notes::Vector{String} = String[]   # what ran natively, and why
    violation::String = ""                   # the first value that contradicts inference
    depth::Int = 0
end

Base.@kwdef mutable struct Frame
    const entry::Entry
    const source::CodeInfo
    const plan::Plan
    const profile::Profile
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

function make_plan(source::CodeInfo)::Plan
    phis = Union{Nothing,Vector{Int}}[nothing for _ in source.code]
    for block in block_ranges(source)
        phis[first(block)] = Int[index for index in block if source.code[index] isa Core.PhiNode]
    end
    return Plan(maximum(obstacle, source.code), phis)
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
    return Frame(; entry, source, plan, slots,
                 profile = record_enter!(machine.recorder, entry, machine.level, arguments[2:end]),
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
    plan = get!(() -> make_plan(body_at(entry, machine.level).source), machine.plans, entry)
    reason = machine.depth < DEEPEST_FRAME ? plan.obstacle : "it was over $DEEPEST_FRAME calls deep"
    if !isempty(reason)
        note = "$(entry.symbol) ran natively, because $reason"
        note in machine.notes || push!(machine.notes, note)
        return invokelatest(invoke_natively, entry.instance, call)
    end
    frame = open_frame(machine, entry, plan, call)
    machine.depth += 1
    try
        run_guarded!(machine, frame)
        return frame.result
    finally
        machine.depth -= 1
        record_leave!(machine.recorder, frame.next == 0 ? see(machine.recorder, frame.result) : nothing)
    end
end

function follow!(machine::Machine, frame::Frame, instance::MethodInstance)::Union{Nothing,Entry}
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
    instance = call[1] isa Core.Builtin ? nothing : dispatch(signature_of(call))
    callee = instance === nothing ? nothing : follow!(machine, frame, instance)
    return callee === nothing ? invokelatest(call...) : step_function(machine, callee, call)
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
        call_c(machine.stubs, expression, frame.entry.instance.def, frame.parameters, values[1], values[2:end])
    elseif head === :invoke
        call_instance(machine, frame, invoked_instance(operands[1]), values)
    else
        call_function(machine, frame, values)
    end
    track_address!(machine.recorder, values, result)
    return result
end

# Statements.

"The φ nodes of a block read all their inputs before any of them is written."
function enter_block!(frame::Frame, phis::Vector{Int})::Nothing
    for index in phis
        phi = frame.source.code[index]::Core.PhiNode
        edge = findfirst(==(frame.previous), phi.edges)
        assigned = edge !== nothing && isassigned(phi.values, edge)
        frame.incoming[index] = assigned ? peek(frame, phi.values[edge]) : Undefined()
    end
    frame.previous == 0 || record_edge!(frame.profile, frame.previous, frame.next)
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

function check_inference!(machine::Machine, frame::Frame, index::Int, value::Any)::Nothing
    element = inferred(frame.source, index)
    agrees = element isa Core.Const ? value === element.val : value isa widen(element)
    if !agrees && isempty(machine.violation)
        machine.violation = "%$index of $(frame.entry.symbol) was $(brief(value)), " *
                            "but was inferred $(spell_element(element))"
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
    handlers, handled = length(frame.catching), frame.exception
    running() = frame.next != 0 && length(frame.catching) >= handlers
    while running()
        try
            while running()
                step!(machine, frame)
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
