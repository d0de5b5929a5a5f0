//! Small sets of numbers, kept as the bits of an integer.

/// The members of `set`, from the lowest.
#[inline(always)]
pub(crate) fn members(set: impl Into<u128>) -> impl Iterator<Item = usize> {
    let mut rest = set.into();
    std::iter::from_fn(move || {
        let lowest = (rest != 0).then(|| rest.trailing_zeros() as usize);
        rest &= rest.wrapping_sub(1);
        lowest
    })
}

/// Fills `subsets` with those of `set`, in rising order. Subset number i then holds the k-th
/// lowest member of `set` exactly when bit k of i is set.
#[inline(always)]
pub(crate) fn list_subsets(set: u32, subsets: &mut Vec<u32>) {
    subsets.resize(1 << set.count_ones(), 0);
    for (k, member) in members(set).enumerate() {
        let (without, with) = subsets.split_at_mut(1 << k);
        for (larger, smaller) in with.iter_mut().zip(without) {
            *larger = *smaller | 1 << member;
        }
    }
}
