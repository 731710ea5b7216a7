//! Why a fight has no native code.

use std::fmt;

use cranelift_codegen::CodegenError;
use cranelift_module::ModuleError;

use crate::source::Diagnostic;

#[derive(Debug)]
pub enum CompileError {
    /// For the budget, or for Cranelift.
    TooLarge,
    /// Cranelift does not know this processor, or the system forbids new code.
    Unavailable(String),
    /// A mistake in this program.
    Defect(String),
}

impl CompileError {
    /// What to say when the interpreter takes over. Only a mistake of ours is worth a word.
    pub fn warning(&self) -> Option<Diagnostic> {
        match self {
            Self::TooLarge | Self::Unavailable(_) => None,
            Self::Defect(_) => Some(
                Diagnostic::new(
                    "this fight was played by a slower method, which gives the same numbers",
                )
                .note(self.to_string())
                .hint("this is a mistake in `simulate`, and not in your files: please report it"),
            ),
        }
    }
}

impl From<CodegenError> for CompileError {
    fn from(error: CodegenError) -> Self {
        if let CodegenError::ImplLimitExceeded | CodegenError::CodeTooLarge = error {
            Self::TooLarge
        } else if let CodegenError::Unsupported(feature) = error {
            Self::Unavailable(feature)
        } else if let CodegenError::Verifier(errors) = error {
            Self::Defect(errors.to_string().trim().to_owned())
        } else {
            Self::Defect(error.to_string())
        }
    }
}

impl From<ModuleError> for CompileError {
    fn from(error: ModuleError) -> Self {
        if let ModuleError::Compilation(error) = error {
            error.into()
        } else if let ModuleError::Allocation { .. } | ModuleError::Backend(_) = error {
            // These come of asking the system for memory that can be run.
            Self::Unavailable(error.to_string())
        } else {
            Self::Defect(error.to_string())
        }
    }
}

impl fmt::Display for CompileError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::TooLarge => write!(out, "its rules are too large to compile"),
            Self::Unavailable(reason) => write!(out, "native code cannot run here: {reason}"),
            Self::Defect(reason) => write!(out, "compiling its rules failed: {reason}"),
        }
    }
}
