//! What a path knows: polynomials over `symbols`, the `facts` that hold of them, an `estimate` of how
//! fast they grow, and the `state` of the variables. It knows nothing of what any step does.

pub(super) mod contents;
pub(super) mod estimate;
pub(super) mod facts;
pub(super) mod heap;
pub(super) mod powers;
pub(super) mod state;
pub(super) mod symbols;

pub(super) use complexity_math::polynomial::whole as poly;
