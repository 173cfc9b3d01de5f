//! Takes a live release's generated values, by laying each field that has one over the same field there.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use base64::prelude::{BASE64_STANDARD, Engine};

use super::report::outermost;
use super::settle::Settled;
use super::state::Entry;
use super::text::{SHORTEST, decode_text, lead, unfold};
use crate::chart::Reach;
use crate::render::object;
use manifestry_value::{Node, Step};

/// What a call should give, to be as in the live release.
pub(super) struct Offer {
    pub result: String,
    pub lacks_key: bool,
}

/// The live text for a call's nth piece.
type Found = BTreeMap<(usize, usize), String>;

/// For the calls that give something else. One that is made from another waits until that has its own.
pub(super) fn offers(Settled { calls, reaches, .. }: &Settled, live: &[Node]) -> BTreeMap<usize, Offer> {
    if live.is_empty() {
        return BTreeMap::new();
    }
    let mut found = Found::new();
    for reach in reaches.iter().filter(|it| it.is_in_secret).chain(reaches.iter().filter(|it| !it.is_in_secret)) {
        let mut needles = BTreeMap::<&str, Vec<(usize, usize)>>::new();
        for (part, call) in reach.parts.iter().flat_map(|part| part.calls.iter().map(move |call| (part, *call))) {
            let pieces = calls[call].pieces().enumerate().filter(|(_, it)| it.len() >= SHORTEST || *it == part.text);
            pieces.for_each(|(number, piece)| needles.entry(piece).or_default().push((call, number)));
        }
        let mut sides = counterpart(reach, live).map(|theirs| (reach.text.to_string(), theirs));
        while let Some((ours, theirs)) = sides {
            for (needle, text) in align(&ours, &theirs, needles.keys().copied()) {
                needles[needle].iter().for_each(|piece| _ = found.entry(*piece).or_insert_with(|| text.clone()));
            }
            sides = decode_text(&ours).filter(|it| !it.is_empty()).zip(decode_text(&theirs));
        }
    }

    let shown = HashSet::<_>::from_iter(reaches.iter().flat_map(|reach| outermost(reach, calls)));
    let (mut offers, mut unsettled) = (BTreeMap::new(), HashSet::new());
    for (number, call) in calls.iter().enumerate() {
        let piece = |(index, own): (usize, &str)| {
            let text = found.get(&(number, index)).map_or(own, String::as_str);
            if call.result.ends_with('\n') { format!("{text}\n") } else { text.to_owned() }
        };
        let (result, is_found) =
            (String::from_iter(call.pieces().enumerate().map(piece)), found.contains_key(&(number, 0)));
        let is_ready = !call.generation.made_from.iter().any(|earlier| unsettled.contains(earlier));
        if is_found && result.trim() == call.result.trim() {
            continue;
        }
        unsettled.extend((is_found || shown.contains(&number)).then_some(number));
        if is_found && is_ready && call.generation.admits(&result) {
            let lacks_key = call.generation.is_certificate() && !found.contains_key(&(number, 1));
            offers.insert(number, Offer { result, lacks_key });
        }
    }
    offers
}

/// The calls whose certificate came without its key, while that key is now printed, or must sign another.
pub(super) fn needing_keys(Settled { calls, reaches, .. }: &Settled, pool: &[Option<Entry>]) -> BTreeSet<usize> {
    let needs_key = |number: &usize| {
        let (call, entry) = (&calls[*number], calls[*number].given.entry);
        let is_printed = |key: &str| {
            let line = key.lines().nth(1).unwrap_or(key);
            call.reaches.iter().any(|reach| unfold(&reaches[*reach].text, &|word| word == line).contains(line))
        };
        entry.and_then(|entry| pool[entry].as_ref()).is_some_and(|entry| entry.lacks_key)
            && (calls.iter().any(|other| other.unsigned_by == entry) || call.pieces().nth(1).is_some_and(is_printed))
    };
    (0..calls.len()).filter(needs_key).collect()
}

/// The text of the same field in the live release, in base64 if ours is.
fn counterpart(reach: &Reach, live: &[Node]) -> Option<String> {
    let (address, text) = (&reach.address, |object, field| object::metadata(object, field).and_then(Node::text));
    let is_named = |it: &&Node| {
        it.text_at("kind") == Some(&address.kind)
            && object::metadata(it, "name").and_then(Node::text) == Some(&address.name)
    };
    let named = Vec::from_iter(live.iter().filter(is_named));
    // A patch may put it into another namespace.
    let sole = named.first().filter(|_| named.len() == 1);
    let object = named.iter().find(|it| text(it, "namespace") == Some(&address.namespace)).or(sole)?;
    match &address.path.steps[..] {
        [Step::Key(section), Step::Key(key)] if reach.is_in_secret => {
            let [plain, encoded] = ["stringData", "data"].map(|section| object.get(section)?.text_at(key));
            match section == "data" {
                true => plain.map(|it| BASE64_STANDARD.encode(it)).or(encoded.map(String::from)),
                false => plain.map(String::from).or_else(|| decode_text(encoded?)),
            }
        }
        _ => address.path.select(object).first()?.text().map(String::from),
    }
}

/// What stands in `theirs` where each of `needles` stands in `ours`, as it is or in base64.
fn align<'n>(ours: &str, theirs: &str, needles: impl Iterator<Item = &'n str>) -> Vec<(&'n str, String)> {
    let mut spots = Vec::new();
    for needle in needles {
        let forms = [needle.to_owned(), BASE64_STANDARD.encode(needle), BASE64_STANDARD.encode(format!("{needle}\n"))];
        for (number, form) in forms.iter().enumerate() {
            // A short one counts only where it cannot be mistaken.
            let places = Vec::from_iter(ours.match_indices(form).map(|(at, _)| at..at + form.len()));
            if places.len() == 1 || needle.len() >= SHORTEST {
                spots.extend(places.into_iter().map(|place| (place, needle, number > 0)));
            }
        }
    }
    spots.sort_by_key(|(place, ..)| (place.start, std::cmp::Reverse(place.end)));
    spots.dedup_by(|(later, ..), (earlier, ..)| later.start < earlier.end);

    let (mut found, mut rest, mut end) = (Vec::new(), theirs, 0);
    for (index, (place, needle, is_encoded)) in spots.iter().enumerate() {
        let next = spots.get(index + 1).map(|(next, ..)| next.start);
        let (before, after) = (&ours[end..place.start], &ours[place.end..next.unwrap_or(ours.len())]);
        end = place.end;
        // Other text may differ, and the value is then known by the start of its line, or by the word before it.
        let by_lead = || {
            let leads = [before.rsplit('\n').next().unwrap_or_default(), lead(before)];
            let is_sure = |lead: &&str| lead.contains(char::is_alphanumeric) && ours.matches(*lead).count() == 1;
            leads.into_iter().filter(is_sure).find_map(|lead| theirs.split_once(lead)).map(|(_, from)| from)
        };
        let Some(from) = rest.strip_prefix(before).or_else(by_lead) else { continue };
        let Some(length) = length_in(from, &ours[place.clone()], after, next.is_none()) else { continue };
        let text = if *is_encoded { decode_text(&from[..length]) } else { Some(from[..length].to_owned()) };
        let text = text.map(|text| if needle.contains('\n') { text.trim().to_owned() } else { text });
        found.extend(
            text.filter(|it| !it.is_empty() && it.contains('\n') == needle.contains('\n')).map(|it| (*needle, it)),
        );
        rest = &from[length..];
    }
    found
}

/// How much of `from` stands for our `own` value, which has `after` behind it.
fn length_in(from: &str, own: &str, after: &str, is_last: bool) -> Option<usize> {
    if own.starts_with("-----BEGIN ") {
        let end = from.find("-----END ")? + "-----END ".len();
        return Some(end + from[end..].find("-----")? + "-----".len());
    }
    let line = &from[..from.find('\n').unwrap_or(from.len())];
    let is_as_long = from.get(own.len()..).is_some_and(|rest| rest.starts_with(after));
    match after.chars().next() {
        None if is_last => Some(line.len()),
        None => is_as_long.then_some(own.len()),
        Some(_) if is_as_long && own.len() <= line.len() => Some(own.len()),
        Some(stop) => line.find(after).or(line.find(stop)).or(Some(line.len())),
    }
}
