# machine_code.jl: the LLVM IR and the native code of all entries, as one file each.

function code_generator_input(entry::Entry)::Any
    return JULIA_1_10 ? Base.get_world_counter() : body_at(entry, optimized).source
end

const CODE_PARAMETERS = Base.CodegenParams(; debug_info_kind = Cint(0), safepoint_on_entry = false, gcstack_arg = false)

function llvm_text(entry::Entry)::String
    wrapper, strip_metadata, whole_module, optimize = false, true, false, true
    return InteractiveUtils._dump_function_llvm(entry.instance, code_generator_input(entry), wrapper,
        strip_metadata, whole_module, optimize, :none, CODE_PARAMETERS)
end

function assembly_text(entry::Entry)::String
    wrapper, binary, raw = false, false, false
    return InteractiveUtils._dump_function_native_assembly(entry.instance, code_generator_input(entry),
        wrapper, :intel, :none, binary, raw, CODE_PARAMETERS)
end

function machine_code(generate::Function, entries::Vector{Entry})::String
    return join(String[generate(entry) for entry in entries], "\n")
end
