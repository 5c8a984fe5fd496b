# weights.jl: a rough price, in cycles, for each statement of optimized code. The prices only have
# to tell whether a call does more; native timing decides whether that makes it slower.

const SIMPLE_CYCLES = 0.4
const CHAINED_FLOAT_CYCLES = 4.0
const CALL_CYCLES = 5.0
const FOREIGN_CALL_CYCLES = 15.0
const DISPATCH_CYCLES = 60.0
const ALLOCATION_CYCLES = 25.0
const BYTES_PER_CYCLE = 16

"Builtins and intrinsics that do not take `SIMPLE_CYCLES`."
const BUILTIN_CYCLES = Dict{Symbol,Float64}(
    :tuple => 0, :bitcast => 0, :not_int => 0, :getfield => 0.1, :memoryref => 0, :memoryrefnew => 0,
    :zext_int => 0, :trunc_int => 0, :div_float => 4, :div_float_fast => 4, :sqrt_llvm => 6, :sqrt_llvm_fast => 6,
    :checked_sdiv_int => 10, :checked_udiv_int => 10, :checked_srem_int => 10, :checked_urem_int => 10,
    :sdiv_int => 10, :udiv_int => 10, :srem_int => 10, :urem_int => 10,
    :getglobal => 5, :setglobal! => 10, :fieldtype => 20, :<: => 50, :apply_type => 150, :_apply_iterate => 150,
    :_call_latest => 60, :invokelatest => 60, :invoke => 60)

"C functions whose time goes by one argument: its position, and the bytes that one unit of it stands for."
const SIZED_FUNCTIONS = Dict{Symbol,Tuple{Int,Int}}(
    :memcpy => (3, 1), :memmove => (3, 1), :memset => (3, 1), :memcmp => (3, 1), :memchr => (3, 1),
    :memhash => (2, 4), :memhash_seed => (2, 4), :jl_array_ptr_copy => (5, 8), :jl_genericmemory_copyto => (5, 8))

"The statements of the loops that `@simd` marks, whose sums need not wait for each other."
function simd_statements(source::CodeInfo)::BitSet
    marked = BitSet()
    for (index, statement) in enumerate(source.code)
        Meta.isexpr(statement, :loopinfo) || continue
        jump = findnext(later -> later isa Core.GotoNode && later.label <= index, source.code, index)
        jump === nothing || union!(marked, source.code[jump].label:jump)
    end
    return marked
end

"Whether a statement's value comes back to it around a loop, through one φ node."
function is_chained(source::CodeInfo, index::Int)::Bool
    for operand in source.code[index].args
        phi = operand isa SSAValue ? source.code[operand.id] : nothing
        phi isa Core.PhiNode || continue
        any(edge -> isassigned(phi.values, edge) && phi.values[edge] === SSAValue(index), eachindex(phi.values)) &&
            return true
    end
    return false
end

function weigh(source::CodeInfo, index::Int, simd::BitSet)::Float64
    statement = source.code[index]
    statement isa Core.GotoIfNot && return SIMPLE_CYCLES
    Meta.isexpr(statement, (:invoke, :invoke_modify)) && return CALL_CYCLES
    Meta.isexpr(statement, :foreigncall) && return FOREIGN_CALL_CYCLES
    Meta.isexpr(statement, :call) || return 0
    callee = called_function(source, statement)
    callee isa Core.Builtin || return DISPATCH_CYCLES
    name = nameof(callee)
    if name in (:add_float, :sub_float, :mul_float, :muladd_float) && !(index in simd) && is_chained(source, index)
        return CHAINED_FLOAT_CYCLES
    end
    return get(BUILTIN_CYCLES, name, SIMPLE_CYCLES)
end

function weigh(source::CodeInfo)::Vector{Float64}
    simd = simd_statements(source)
    return Float64[weigh(source, index, simd) for index in eachindex(source.code)]
end

"What a C function takes beyond being called, or `nothing` for one of another library than Julia's and C's."
function foreign_cycles(target::Any, arguments::Vector{Any})::Union{Nothing,Float64}
    target isa Union{Symbol,String} || return nothing
    position, bytes = get(SIZED_FUNCTIONS, Symbol(target), (0, 0))
    amount = get(arguments, position, nothing)
    return amount isa Integer ? float(amount) * bytes / BYTES_PER_CYCLE : 0.0
end

allocation_cycles(count::Int, bytes::Int)::Float64 = count * ALLOCATION_CYCLES + bytes / BYTES_PER_CYCLE
