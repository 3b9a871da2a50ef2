//! The weights and learning rates of an evolution, after Hansen's tutorial on CMA-ES (2016).

pub(super) struct Rates {
    /// By rank. The better half's are positive and sum to 1; the others only narrow the shape.
    pub weights: Vec<f64>,
    /// The number of equal parents that the better half amounts to.
    pub parents: f64,
    pub size_path: f64,
    pub size_damping: f64,
    pub shape_path: f64,
    /// What the shape learns from its path, and from the children.
    pub from_path: f64,
    pub from_children: f64,
    /// The mean length of a vector of normal numbers.
    pub usual_length: f64,
}

impl Rates {
    pub fn new(size: usize, children: usize, is_diagonal: bool) -> Self {
        let (size, middle) = (size as f64, (children + 1) as f64 / 2.0);
        let raw: Vec<_> = (1..=children)
            .map(|rank| libm::log(middle / rank as f64))
            .collect();
        let total = |half: &[f64]| half.iter().sum::<f64>().abs();
        let count =
            |half: &[f64]| total(half) * total(half) / half.iter().map(|w| w * w).sum::<f64>();
        let (better, worse) = raw.split_at(children / 2);
        let parents = count(better);
        // The tutorial's rates are cautious, and a diagonal has far fewer numbers to learn.
        let haste = if is_diagonal { (size + 2.0) / 3.0 } else { 1.5 };
        let from_path = haste * 2.0 / ((size + 1.3) * (size + 1.3) + parents);
        let from_children = haste * 2.0 * (parents - 1.75 + 1.0 / parents)
            / ((size + 2.0) * (size + 2.0) + parents);
        let from_children = from_children.min(1.0 - from_path);
        let against = (1.0 + from_path / from_children)
            .min(1.0 + 2.0 * count(worse) / (parents + 2.0))
            .min((1.0 - from_path - from_children) / (size * from_children));
        let (up, down) = (1.0 / total(better), against / total(worse));
        let size_path = (parents + 2.0) / (size + parents + 3.0);
        let excess = ((parents - 1.0) / (size + 1.0)).sqrt() - 1.0;
        Self {
            weights: raw
                .iter()
                .map(|&w| w * if w > 0.0 { up } else { down })
                .collect(),
            parents,
            size_path,
            size_damping: 1.0 + 2.0 * excess.max(0.0) + size_path,
            shape_path: (4.0 + parents / size) / (size + 4.0 + 2.0 * parents / size),
            from_path,
            from_children,
            usual_length: size.sqrt() * (1.0 - 0.25 / size + 1.0 / (21.0 * size * size)),
        }
    }
}
