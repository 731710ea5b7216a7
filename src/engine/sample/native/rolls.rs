//! Rolls in native code, which reads the random words through a cursor that it keeps in a register.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{AbiParam, Block, Function, InstBuilder, SigRef, Signature, Value};
use cranelift_codegen::isa::{CallConv, TargetFrontendConfig};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};
use rustc_hash::FxHashMap;

use super::data::{ALIAS_BYTES, ConstantData, HEAD_BYTES, WORD_BYTES};
use super::emitter::{self, Emitter};
use super::error::CompileError;
use super::layout::{CodeLayout, Stashed};
use super::runtime::{self, TrialFrame};
use crate::dice::{Bounds, Operator};
use crate::engine::sample::dice_tables::{ONE_BY_ONE, OWN_COLUMNS, TableHead};

pub struct NativeRolls<'a> {
    heads: &'a [TableHead],
    data: &'a ConstantData,
    cursor: Variable,
    aside: *const u8,
    aside_signature: SigRef,
    /// For each face of a die whose size is known.
    sources: FxHashMap<Value, DieSource>,
}

#[derive(Clone, Copy)]
struct DieSource {
    word: Value,
    faces: i64,
}

fn signature_of_call_aside() -> Signature {
    Signature {
        params: vec![AbiParam::new(I64); 3],
        returns: Vec::new(),
        call_conv: CallConv::PreserveAll,
    }
}

/// A function that calls another with the frame and a number, and leaves every register as it was. An ordinary call,
/// however seldom it is made, has Cranelift keep much on the stack that would fit in registers.
pub fn write_call_aside(
    function: &mut Function,
    target: TargetFrontendConfig,
) -> Result<(), CompileError> {
    function.signature = signature_of_call_aside();
    let mut context = FunctionBuilderContext::new();
    let mut builder = FunctionBuilder::new(function, &mut context);
    let entry = builder.create_block();
    let [called, frame, number] = [I64; 3].map(|ty| builder.append_block_param(entry, ty));
    builder.switch_to_block(entry);
    let signature = builder.import_signature(emitter::signature(3, target));
    let arguments = [frame, number, number];
    builder.ins().call_indirect(signature, called, &arguments);
    builder.ins().return_(&[]);
    builder.seal_all_blocks();
    builder.finalize(target);
    Ok(())
}

impl<'a> NativeRolls<'a> {
    /// The frame has to be stashed.
    pub fn new(emitter: &mut Emitter, layout: &'a CodeLayout<'a>, aside: *const u8) -> Self {
        let rolls = Self {
            heads: &layout.plan.dice.heads,
            data: &layout.data,
            cursor: emitter.builder.declare_var(I64),
            aside,
            aside_signature: emitter.builder.import_signature(signature_of_call_aside()),
            sources: FxHashMap::default(),
        };
        rolls.load_cursor(emitter);
        rolls
    }

    /// As `RandomWords::die`. `known` is the number of faces, if that is a constant.
    pub fn die(&mut self, emitter: &mut Emitter, faces: Value, known: Option<i64>) -> Value {
        let word = self.next_word(emitter);
        let below = match known.filter(|faces| *faces > 1 && faces.count_ones() == 1) {
            Some(faces) => emitter
                .ins()
                .ushr_imm_u(word, i64::from(64 - faces.ilog2())),
            None => emitter.ins().umulhi(word, faces),
        };
        let face = emitter.ins().iadd_imm_s(below, 1);
        self.sources
            .extend(known.map(|faces| (face, DieSource { word, faces })));
        face
    }

    /// Compares a face with a number by the word that it came from, which settles a branch sooner.
    /// `None` unless the value is a face, and the comparison splits its die in two.
    pub fn compare_face(
        &self,
        emitter: &mut Emitter,
        face: Value,
        operator: Operator,
        number: i64,
    ) -> Option<Value> {
        use Operator::{AtLeast, AtMost, Greater, Less};
        let DieSource { word, faces } = *self.sources.get(&face)?;
        let condition = if matches!(operator, Less | AtMost) {
            IntCC::UnsignedLessThan
        } else if matches!(operator, Greater | AtLeast) {
            IntCC::UnsignedGreaterThanOrEqual
        } else {
            return None;
        };
        let low_faces = number.checked_sub(matches!(operator, Less | AtLeast).into())?;
        (1..faces).contains(&low_faces).then(|| {
            let low_words = ((low_faces as u128) << 64).div_ceil(faces as u128);
            let low_words = emitter.number(low_words as i64);
            emitter.flag(condition, word, low_words)
        })
    }

    /// As `DiceTables::roll`. `known` is what has been proved of the number of the dice.
    pub fn roll(&self, emitter: &mut Emitter, dice: Value, known: Bounds) -> Value {
        let heads = usize::try_from(known.low).ok();
        let heads = heads.and_then(|low| self.heads.get(low..=known.high as usize));
        let outcome = if let Some([head]) = heads {
            let first = emitter.number(ALIAS_BYTES as i64 * i64::from(head.first));
            let shift = emitter.number(i64::from(head.shift));
            self.draw_from_table(emitter, first, shift)
        } else if let Some(heads @ [head, ..]) = heads
            && heads.iter().all(|head| head.is_at_home())
        {
            let index = emitter.clamp(dice, self.heads.len());
            let bytes = emitter.number((ALIAS_BYTES * OWN_COLUMNS) as i64);
            let first = emitter.ins().imul(index, bytes);
            let shift = emitter.number(i64::from(head.shift));
            self.draw_from_table(emitter, first, shift)
        } else {
            let index = emitter.clamp(dice, self.heads.len());
            let head = emitter.item(self.data.heads, HEAD_BYTES, index);
            let first = emitter.load_constant(head.field(0, 4));
            let shift = emitter.load_constant(head.field(4, 4));
            self.draw_from_table(emitter, first, shift)
        };
        if heads.unwrap_or(self.heads).iter().all(|head| head.is_whole) {
            return outcome;
        }
        self.unless_one_by_one(emitter, outcome, dice)
    }

    /// `first` is the offset in bytes of the table.
    fn draw_from_table(&self, emitter: &mut Emitter, first: Value, shift: Value) -> Value {
        let word = self.next_word(emitter);
        let index = emitter.ins().ushr(word, shift);
        let offset = emitter
            .ins()
            .ishl_imm_u(index, i64::from(ALIAS_BYTES.ilog2()));
        let offset = emitter.ins().iadd(offset, first);
        let column = emitter.item(0, 1, offset);
        let threshold = emitter.load_constant(column.field(0, WORD_BYTES));
        let below = emitter.load_constant(column.field(WORD_BYTES, 4));
        let above = emitter.load_constant(column.field(WORD_BYTES + 4, 4));
        let is_below = emitter.ins().icmp(IntCC::UnsignedLessThan, word, threshold);
        emitter.ins().select(is_below, below, above)
    }

    fn unless_one_by_one(&self, emitter: &mut Emitter, outcome: Value, dice: Value) -> Value {
        let rolling = emitter.builder.create_block();
        let done = emitter.builder.create_block();
        let result = emitter.builder.append_block_param(done, I64);
        let is_unlisted = emitter.compare(IntCC::Equal, outcome, ONE_BY_ONE.into());
        emitter
            .ins()
            .brif(is_unlisted, rolling, &[], done, &[outcome.into()]);
        emitter.builder.switch_to_block(rolling);
        emitter.builder.set_cold_block(rolling);
        self.call(emitter, runtime::roll as *const (), dice);
        let frame = emitter.stashed(Stashed::Frame);
        let rolled = emitter.load(frame, offset_of!(TrialFrame, result));
        emitter.ins().jump(done, &[rolled.into()]);
        emitter.builder.switch_to_block(done);
        result
    }

    /// Goes to a block, after making more words if too few are left.
    pub fn refill_and_go_to(&self, emitter: &mut Emitter, block: Block) {
        let cursor = emitter.builder.use_var(self.cursor);
        let limit = emitter.stashed(Stashed::Limit);
        let is_low = emitter
            .ins()
            .icmp(IntCC::UnsignedGreaterThan, cursor, limit);
        let refilling = emitter.go_on_if(is_low, block);
        emitter.builder.set_cold_block(refilling);
        let nothing = emitter.number(0);
        self.call(emitter, runtime::refill as *const (), nothing);
        emitter.ins().jump(block, &[]);
    }

    fn next_word(&self, emitter: &mut Emitter) -> Value {
        let cursor = emitter.builder.use_var(self.cursor);
        let next = emitter.ins().iadd_imm_s(cursor, WORD_BYTES as i64);
        emitter.builder.def_var(self.cursor, next);
        emitter.load(cursor, 0)
    }

    fn load_cursor(&self, emitter: &mut Emitter) {
        let frame = emitter.stashed(Stashed::Frame);
        let limit = emitter.load(frame, offset_of!(TrialFrame, limit));
        emitter.stash(Stashed::Limit, limit);
        let cursor = emitter.load(frame, offset_of!(TrialFrame, cursor));
        emitter.builder.def_var(self.cursor, cursor);
    }

    pub fn store_cursor(&self, emitter: &mut Emitter) {
        let frame = emitter.stashed(Stashed::Frame);
        let cursor = emitter.builder.use_var(self.cursor);
        emitter.store(cursor, frame, offset_of!(TrialFrame, cursor));
    }

    /// Calls a function that may draw, or move the words.
    fn call(&self, emitter: &mut Emitter, function: *const (), value: Value) {
        self.store_cursor(emitter);
        let frame = emitter.stashed(Stashed::Frame);
        let function = emitter.number(function as i64);
        let aside = emitter.number(self.aside as i64);
        let arguments = [function, frame, value];
        emitter
            .ins()
            .call_indirect(self.aside_signature, aside, &arguments);
        self.load_cursor(emitter);
    }
}
