# native.jl: what a warm native call allocates, where it does so, and how long it takes.

"Unlike the rest of the plugin, this is compiled for each call's types, as a user's benchmark would be."
module Harness

Base.Experimental.@optlevel 2

thunk(callee::F, arguments::Vararg{Any,N}) where {F,N} = () -> @noinline callee(arguments...)

@noinline function run(batch::Vector)::Nothing
    for call in batch
        Base.donotdelete(call())
    end
    return nothing
end

"The allocations and their bytes."
function allocated(batch::Vector)::Tuple{Int,Int}
    before = Base.gc_num()
    run(batch)
    difference = Base.GC_Diff(Base.gc_num(), before)
    return Base.gc_alloc_count(difference), difference.allocd
end

function nanoseconds(batch::Vector)::Int
    start = time_ns()
    run(batch)
    return time_ns() - start
end

const CHAIN_CYCLES = 6 * 4000

"A chain of operations that take one cycle each. Its time tells the processor's speed at the moment."
@noinline function chain(state::UInt64)::UInt64
    for _ in 1:CHAIN_CYCLES÷6
        state ⊻= state << 13
        state ⊻= state >> 7
        state ⊻= state << 17
    end
    return state
end

end

const MOST_PROFILED_ALLOCATIONS = 20_000
const SHORTEST_SAMPLE_NANOSECONDS = 20_000
const LONGEST_BATCH = 1000
const FEWEST_SAMPLES = 3

"Calls that are ready to run, each on arguments of its own."
function fresh_batch(call::Call, count::Int)::Vector
    first = Harness.thunk(prepare(call)...)
    batch = fill(first, count)
    for index in 2:count
        batch[index] = Harness.thunk(prepare(call)...)
    end
    return batch
end

"How well a statement fits an allocation whose stack has these lines within the statement's function."
function fit_of(source::CodeInfo, account::Account, lines::Vector{Int})::Tuple{Int,Bool,Int}
    statement = source.code[account.statement]
    (account.count > 0 && statement isa Union{Expr,Core.ReturnNode}) || return (-1, false, 0)
    places = places_of(source, account.statement)
    common = min(length(places), length(lines))
    depth = something(findfirst(level -> places[level].line != lines[level], 1:common), common + 1) - 1
    return (depth, !(called_function(source, statement) isa Core.IntrinsicFunction), round(Int, account.cycles))
end

"The account of the innermost frame that is in the catalog, or `nothing`."
function account_of(meter::Meter, catalog::Catalog, stack::Vector{Base.StackFrame})::Union{Nothing,Account}
    lines = Int[]   # of one frame and what is inlined in it, outermost first
    for frame in stack
        pushfirst!(lines, frame.line)
        frame.inlined && continue
        instance = frame.linfo isa Core.CodeInstance ? frame.linfo.def : frame.linfo
        ledger = get(meter.ledgers, get(catalog.by_instance, instance, nothing), nothing)
        if ledger !== nothing
            source = body_at(ledger.accounts[1].entry, optimized).source
            return argmax(account -> fit_of(source, account, lines), ledger.accounts)
        end
        empty!(lines)
    end
    return nothing
end

"Charges each allocation to its statement. Of very many, a sample is taken and scaled up."
function attribute_allocations!(costs::Costs, catalog::Catalog, call::Call)::Nothing
    rate = min(1.0, MOST_PROFILED_ALLOCATIONS / costs.allocations)
    batch = fresh_batch(call, 1)
    Allocs.clear()
    Allocs.@profile sample_rate = rate Harness.run(batch)
    accounts = Dict{Vector{UInt64},Union{Nothing,Account}}()
    for allocation in Allocs.fetch().allocs
        stack = allocation.stacktrace
        account = get!(() -> account_of(costs.meter, catalog, stack), accounts, UInt64[frame.pointer for frame in stack])
        account === nothing && continue
        account.allocations += round(Int, 1 / rate)
        account.bytes += round(Int, allocation.size / rate)
    end
    return nothing
end

"The least time of many samples, in cycles of this processor, so that its clock rate cancels out."
function time_call(call::Call, changes_arguments::Bool, milliseconds::Int)::Int
    batch = fresh_batch(call, 1)
    count = clamp(SHORTEST_SAMPLE_NANOSECONDS ÷ max(1, Harness.nanoseconds(batch)), 1, LONGEST_BATCH)
    batch = fill(batch[1], count)
    chain = [Harness.thunk(Harness.chain, time_ns())]
    Harness.nanoseconds(chain)
    least, least_chain, samples, deadline = typemax(Int), typemax(Int), 0, time() + milliseconds / 1000
    while samples < FEWEST_SAMPLES || time() < deadline
        changes_arguments && (batch = fresh_batch(call, count))
        least = min(least, Harness.nanoseconds(batch))
        least_chain = min(least_chain, Harness.nanoseconds(chain))
        samples += 1
    end
    return max(1, round(Int, least / count * Harness.CHAIN_CYCLES / least_chain))
end

function measure_natively!(costs::Costs, catalog::Catalog, call::Call, result::Result)::Nothing
    try
        redirect_stdio(; stdout = devnull, stderr = devnull) do
            Harness.allocated(fresh_batch(call, 1))   # compiles it
            costs.allocations, costs.bytes = Harness.allocated(fresh_batch(call, 1))
            costs.allocations > 0 && costs.meter !== nothing && attribute_allocations!(costs, catalog, call)
            changes_arguments = !isempty(result.arguments)
            catalog.options.time > 0 && (costs.timed_cycles = time_call(call, changes_arguments, catalog.options.time))
        end
    catch exception
        # A call that depends on global state may fail when it is repeated.
        exception isa InterruptException && rethrow()
        println(stderr, "irlens.jl: warning: $(call.text) failed when it was repeated: $(explain(exception))")
    end
    return nothing
end
