# machine_code.jl: the LLVM IR and the native code of all entries, as one file each. The code
# generator's counters and the addresses of objects are replaced by ones that every process agrees on.

function code_generator_input(entry::Entry)::Any
    return JULIA_1_10 ? Base.get_world_counter() : body_at(entry, optimized).source
end

const CODE_PARAMETERS = Base.CodegenParams(; debug_info_kind = Cint(0), safepoint_on_entry = false, gcstack_arg = false)

function llvm_text(entry::Entry)::String
    wrapper, strip_metadata, whole_module, optimize = false, true, false, true
    return InteractiveUtils._dump_function_llvm(entry.instance, code_generator_input(entry), wrapper,
        strip_metadata, whole_module, optimize, :source, CODE_PARAMETERS)
end

function assembly_text(entry::Entry)::String
    wrapper, binary, raw = false, false, false
    return InteractiveUtils._dump_function_native_assembly(entry.instance, code_generator_input(entry),
        wrapper, :intel, :source, binary, raw, CODE_PARAMETERS)
end

"""
Generates code as for a package image, which refers to objects by name. Given their addresses, LLVM
would fold them into offsets and shifted constants that nothing could recognise afterwards.
"""
function as_for_image(generate::Function, entry::Entry)::String
    offset = fieldoffset(Base.JLOptions, Base.fieldindex(Base.JLOptions, :image_codegen))
    option = cglobal(:jl_options, Int8) + offset
    before = unsafe_load(option)
    unsafe_store!(option, 1)
    try
        return generate(entry)
    finally
        unsafe_store!(option, before)
    end
end

const COUNTED_NAME = r"""
    \b (?: (?: julia | japi[13] | j1? | jfptr | jlcapi | jlplt | ccall ) _ [^\s"(),]*? _ | tojlinvoke ) \K \d+ (?= (?:_got)? (?:\.jit)? (?:[\s"(),:\]-] | $) )
    | " (?: \.L )? (?: [+*-] | jl_ ) [^"\n]* \# \K \d+ (?= (?:\.jit)? " ) """x
const FIRST_STAND_IN = 0x7f00_0000_0000

"Whether a number points into this process. Its size alone cannot tell it from a constant."
function is_mapped(number::Union{Nothing,UInt})::Bool
    (number === nothing || number < 1 << 32) && return false
    page, asynchronously = number & ~UInt(ccall(:jl_getpagesize, Clong, ()) - 1), 1
    return ccall(:msync, Cint, (UInt, Csize_t, Cint), page, 1, asynchronously) == 0
end

"Numbers the remaining addresses, such as a `Ptr` constant, by first appearance."
function with_stand_ins(text::String)::String
    stand_ins = Dict{String,String}()
    function stand_in(digits::AbstractString)::String
        is_mapped(tryparse(UInt, digits)) || return digits
        return get!(stand_ins, digits, string(FIRST_STAND_IN + 4096 * length(stand_ins)))
    end
    return replace(replace(text, r" *# imm = 0x[0-9A-F]{9,}" => ""), r"(?<![\w.-])\d{10,15}\b" => stand_in)
end

"Names the function after its signature, since several instances of a method would share one name."
function with_signature(text::String, entry::Entry)::String
    definition = match(r"^(?:define [^@]*@|\s*\.globl\s+)(\"[^\"]+\"|[^\s(]+)"m, text)
    definition === nothing && return text
    name = replace(entry.symbol, r"var\"|[\"\\]" => "")
    table = "switch.table.$(definition[1])"
    return replace(text, table => table, definition[1] => "\"julia_$(name)_0\"")
end

"Each function was assembled alone, so their local labels would clash."
with_own_labels(text::String, index::Int)::String = replace(text,
    r"\.L(?:BB|CPI|JTI|func_begin|func_end)\K0" => string(index),
    r"\.L(?=tmp\d|_j_)" => ".L$(index)")

function machine_code(generate::Function, entries::Vector{Entry})::String
    io, counters = IOBuffer(), Dict{String,String}()
    renumber(counter::AbstractString)::String = get!(counters, counter, string(length(counters) + 1))
    for (index, entry) in enumerate(entries)
        text = with_signature(replace(as_for_image(generate, entry), COUNTED_NAME => renumber), entry)
        # The padding before a comment depends on the width of the counter that was there.
        println(io, replace(with_own_labels(with_stand_ins(text), index), r"(?<=\S) +(?=# )" => " "))
    end
    return String(take!(io))
end
