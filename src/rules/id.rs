//! What the things of a program are known by.

index_vec::define_index_type! {
    pub struct TableId = u32;
}

index_vec::define_index_type! {
    pub struct VariableId = u32;
}
