# meter.jl: counts the work of a whole call. The interpreter runs the optimized code of every callee,
# Base included. What a function outside the catalog does is charged to the statement that led to it.

"What one statement of a function in the catalog is charged with."
Base.@kwdef mutable struct Account
    const entry::Entry
    const statement::Int
    count::Int = 0
    steps::Int = 0
    cycles::Float64 = 0
    allocations::Int = 0
    bytes::Int = 0
end

"The accounts of one function."
mutable struct Ledger
    calls::Int
    const accounts::Vector{Account}
    const edges::Dict{Tuple{Int,Int},Int}
end

Base.@kwdef mutable struct Meter
    const ledgers::IdDict{Entry,Ledger} = IdDict{Entry,Ledger}()
    const outsiders::IdDict{MethodInstance,Union{Nothing,Entry}} = IdDict{MethodInstance,Union{Nothing,Entry}}()
    account::Union{Nothing,Account} = nothing   # that is being charged
    steps::Int = 0
    unknown_calls::Int = 0
end

is_outsider(entry::Entry)::Bool = isempty(entry.symbol)

"The ledger of a function that is being entered, or `nothing` if it is outside the catalog."
function open_ledger!(meter::Meter, entry::Entry)::Union{Nothing,Ledger}
    is_outsider(entry) && return nothing
    ledger = get!(meter.ledgers, entry) do
        statements = eachindex(body_at(entry, optimized).source.code)
        Ledger(0, Account[Account(; entry, statement) for statement in statements], Dict{Tuple{Int,Int},Int}())
    end
    ledger.calls += 1
    return ledger
end

"The code to run for a callee, or `nothing` if Julia cannot produce it."
function follow_for_meter!(meter::Meter, catalog::Catalog, instance::MethodInstance)::Union{Nothing,Entry}
    haskey(meter.outsiders, instance) && return meter.outsiders[instance]
    account = meter.account::Account
    # With --base, only the stepped levels decide how much of Base is listed.
    is_listed = !is_julias_own(instance.def) || haskey(catalog.by_instance, instance)
    callee = is_listed ? admit!(catalog, instance, account.entry.depth + 1) : nothing
    if callee !== nothing
        link!(account.entry, optimized, account.statement, callee)
        return callee
    end
    code = compile(instance, optimized)
    outsider = code === nothing ? nothing : Entry(instance, "", fill(Body(code[1], code[2]), Int(optimized)), 0)
    return meter.outsiders[instance] = outsider
end

function charge_foreign_call!(meter::Meter, target::Any, arguments::Vector{Any})::Nothing
    cycles = foreign_cycles(target, arguments)
    if cycles === nothing || target === :jl_switch
        meter.unknown_calls += 1
    else
        (meter.account::Account).cycles += cycles
    end
    return nothing
end

"What a call costs. A figure that was not measured is `nothing`."
Base.@kwdef mutable struct Costs
    meter::Union{Nothing,Meter}
    allocations::Union{Nothing,Int} = nothing
    bytes::Union{Nothing,Int} = nothing
    timed_cycles::Union{Nothing,Int} = nothing
end

function counted_cycles(costs::Costs)::Int
    cycles = allocation_cycles(something(costs.allocations, 0), something(costs.bytes, 0))
    for ledger in values(costs.meter.ledgers)
        cycles += sum(account -> round(account.cycles), ledger.accounts)
    end
    return max(1, round(Int, cycles))
end
