//! The wording of hints: near misses and lists of names.

/// The candidate that `name` is most likely a misspelling of.
pub fn closest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // These bound the time that a hint can take in a huge file.
    const LONGEST_NAME: usize = 64;
    const MOST_COMPARED: usize = 2000;
    let name = name.to_lowercase();
    let allowed = name.chars().count().div_ceil(3).min(name.len().saturating_sub(1));
    candidates
        .into_iter()
        .filter(|candidate| {
            candidate.len() <= LONGEST_NAME && candidate.len().abs_diff(name.len()) <= allowed
        })
        .take(MOST_COMPARED)
        .map(|candidate| (strsim::osa_distance(&name, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= allowed)
        .min()
        .map(|(_, candidate)| candidate)
}

pub(crate) fn did_you_mean<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    closest(name, candidates).map(|candidate| format!("did you mean `{candidate}`?"))
}

/// The near miss, or else all the choices.
pub(crate) fn choices<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str> + Clone,
) -> String {
    did_you_mean(name, candidates.clone())
        .unwrap_or_else(|| format!("expected {}", one_of(candidates)))
}

/// "`a`, `b` or `c`".
pub(crate) fn one_of<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let names: Vec<_> = names.into_iter().map(|name| format!("`{name}`")).collect();
    match names.as_slice() {
        [] => "nothing".to_owned(),
        [only] => only.clone(),
        [rest @ .., last] => format!("{} or {last}", rest.join(", ")),
    }
}
