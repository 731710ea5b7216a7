//! Cranelift, set up to compile functions for this processor, and the memory that they live in.

use std::mem::ManuallyDrop;
use std::sync::{Mutex, PoisonError};

use cranelift_codegen::ir::Function;
use cranelift_codegen::isa::{OwnedTargetIsa, TargetFrontendConfig};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, ModuleError, default_libcall_names};

use super::error::CompileError;

const SETTINGS: &[(&str, &str)] = &[
    ("opt_level", "speed"),
    ("is_pic", "false"),
    ("use_colocated_libcalls", "false"),
    ("unwind_info", "false"),
    // A frame larger than a page has to touch each page in turn, or it can step over the stack's guard page, by which
    // Windows also grows the stack. Inline probes need no function from the system.
    ("enable_probestack", "true"),
    ("probestack_strategy", "inline"),
];

pub struct Jit {
    /// The lock is never taken. It lets threads share this.
    module: ManuallyDrop<Mutex<JITModule>>,
}

impl Jit {
    pub fn new() -> Result<Self, CompileError> {
        let builder = JITBuilder::with_isa(this_processor()?, default_libcall_names());
        let module = ManuallyDrop::new(Mutex::new(JITModule::new(builder)));
        Ok(Self { module })
    }

    /// Gives the address of the function that `write` writes. It may be called for as long as `self` lives.
    pub fn compile(
        &mut self,
        write: impl FnOnce(&mut Function, TargetFrontendConfig) -> Result<(), CompileError>,
    ) -> Result<*const u8, CompileError> {
        let module = self
            .module
            .get_mut()
            .unwrap_or_else(PoisonError::into_inner);
        let mut context = module.make_context();
        write(&mut context.func, module.target_config())?;
        let function = module.declare_anonymous_function(&context.func.signature)?;
        module.define_function(function, &mut context)?;
        module.finalize_definitions()?;
        Ok(module.get_finalized_function(function))
    }
}

fn this_processor() -> Result<OwnedTargetIsa, CompileError> {
    let unavailable = |reason: &str| CompileError::Unavailable(reason.to_owned());
    if !cfg!(all(target_pointer_width = "64", target_endian = "little")) {
        return Err(unavailable("it needs a 64-bit little-endian processor"));
    }
    let mut flags = settings::builder();
    for (name, value) in SETTINGS {
        flags.set(name, value).map_err(ModuleError::Flag)?;
    }
    let processor = cranelift_native::builder().map_err(unavailable)?;
    Ok(processor.finish(settings::Flags::new(flags))?)
}

impl Drop for Jit {
    fn drop(&mut self) {
        // SAFETY: the module is not used again.
        let module = unsafe { ManuallyDrop::take(&mut self.module) };
        let module = module.into_inner().unwrap_or_else(PoisonError::into_inner);
        // SAFETY: the functions may be called only while `self` lives.
        unsafe { module.free_memory() }
    }
}

#[cfg(all(test, any(target_arch = "x86_64", target_arch = "aarch64")))]
mod tests {
    use super::*;

    #[test]
    fn large_frames_are_probed_inline() {
        let processor = this_processor().unwrap();
        let flags = processor.flags();
        assert!(flags.enable_probestack());
        assert_eq!(
            flags.probestack_strategy(),
            settings::ProbestackStrategy::Inline
        );
    }

    #[test]
    fn a_function_that_cranelift_refuses_gives_a_warning_with_the_reason() {
        let compiled = Jit::new().unwrap().compile(|function, _| {
            let empty = function.dfg.make_block();
            function.layout.append_block(empty);
            Ok(())
        });
        let error = compiled.err().unwrap();
        assert!(error.to_string().contains("block0"), "{error}");
        assert!(error.warning().is_some());
    }
}
