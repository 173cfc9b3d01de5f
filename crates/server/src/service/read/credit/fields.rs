//! The write that gave each explained field its value.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use super::ingredients::{Ingredient, TextName, Texts, name_of};
use super::ledger::{Outliner, outliner};
use crate::service::{Caller, Result, Service};
use crate::store::blobs::Blob;
use crate::store::{self, erasures, revisions};
use manifestry_engine::model::{
    Attribution, Byline, Claims, Commit, DocumentKey, Kind, Permission, RecordInput, SetBy,
};
use manifestry_engine::render::{Credits, ExplainedField, Input, Outline};

impl Service {
    /// Gives each field its `set_by`, unless that is in a namespace which the caller cannot read.
    ///
    /// `inputs` are those of the record that the fields are in.
    pub(in crate::service) async fn credit_fields(
        &self,
        caller: &Caller,
        inputs: &[RecordInput],
        mut fields: Vec<&mut ExplainedField>,
    ) -> Result<()> {
        let origins = fields.iter().flat_map(|field| field.via.iter().chain([&field.source]));
        let texts = self.credited_texts(caller, inputs, origins.filter_map(name_of).collect()).await?;
        let ingredients = Vec::from_iter(fields.iter().map(|field| texts.ingredients(field)));

        let wanted = HashSet::<_>::from_iter(ingredients.iter().flatten().map(|it| (it.key, it.credit.revision)));
        let wanted = Vec::from_iter(wanted.into_iter().map(|(key, number)| (key.clone(), number)));
        let mut db = self.db_for(caller).await?;
        let mut writes = revisions::get_many(&mut db, &wanted).await?;
        let placements = revisions::placements(&mut db, writes.iter().map(|it| it.seq).collect()).await?;
        drop(db);
        self.disclose_revisions(caller, writes.iter_mut().collect()).await?;
        let writes = HashMap::<_, _>::from_iter(writes.iter().map(|it| ((&it.key, it.revision), it)));

        let set_by = |(ingredients, field): (&Vec<Ingredient<'_>>, &&mut ExplainedField)| {
            let written = ingredients.iter().filter_map(|it| Some((it, *writes.get(&(it.key, it.credit.revision))?)));
            let last = written.clone().map(|(_, write)| write).max_by_key(|write| write.seq)?;
            // One write may have stored several of them.
            let mut together = written.filter(|(_, write)| write.created_at == last.created_at);
            let (Ingredient { key, file, line, credit, .. }, write) =
                together.find(|(it, _)| caller.may_on(Permission::Read, it.key))?;
            let placement = placements.get(&write.seq).filter(|_| !field.source.is_in_repository());
            let line = i64::from(*line) + placement.map_or(0, |it| i64::from(it.lines_before));
            Some(SetBy {
                document: key.to_string(),
                revision: write.revision,
                file: file.or(placement.map(|it| it.file.as_str())).map(String::from),
                line: u32::try_from(line.saturating_add(credit.shift)).ok()?,
                by: Byline::new(&write.attribution, write.created_at),
                uncertain: credit.is_uncertain,
            })
        };
        let found = Vec::from_iter(ingredients.iter().zip(&fields).map(set_by));
        drop(ingredients);
        fields.iter_mut().zip(found).for_each(|(field, set_by)| field.set_by = set_by);

        fields.retain(|field| field.source.is_in_repository());
        let applications = writes.values().copied().filter(|it| it.key.kind == Kind::Application && !fields.is_empty());
        let applications = Vec::from_iter(applications);
        let parsed = self.view(caller).parse(&applications).await?;
        let names = applications.iter().map(|it| (it.key.to_string(), it.revision));
        let parsed = HashMap::<_, _>::from_iter(names.zip(parsed).filter_map(|(name, it)| Some((name, it.ok()?))));
        fields.into_iter().for_each(|field| place_in_repository(field, &parsed));
        Ok(())
    }

    async fn credited_texts(
        &self,
        caller: &Caller,
        inputs: &[RecordInput],
        names: BTreeSet<TextName>,
    ) -> Result<Texts> {
        let used = HashSet::<_>::from_iter(names.iter().map(|(document, revision, _)| (document.clone(), *revision)));
        let mut stored = Vec::from_iter(inputs.iter().filter_map(RecordInput::stored));
        stored.retain(|(key, number)| used.contains(&(key.to_string(), *number)));
        let mut db = self.db_for(caller).await?;
        let (erasure, stored) = (erasures::last(&mut db).await?, revisions::get_many(&mut db, &stored).await?);
        drop(db);

        let (mut view, mut made, mut wanted) = (self.view(caller), Vec::new(), Vec::new());
        let mut files = HashMap::<_, Vec<_>>::new();
        for revision in &stored {
            let ledger = view.ledger(revision, &mut made).await?;
            for ((path, digest), credits) in ledger.texts.into_iter().zip(ledger.credits) {
                if let Some(file) = path.clone().filter(|path| Outline::is_one_part(path)).zip(credits.of(0)) {
                    files.entry((revision.key.to_string(), revision.revision)).or_default().push(file);
                }
                let name = (revision.key.to_string(), revision.revision, path);
                if names.contains(&name) {
                    wanted.push((digest, (name, revision.key.clone(), credits), outliner(revision)));
                }
            }
        }
        self.keep_credits_for_later(erasure, made);

        let blobs = view.blobs(wanted.iter().map(|(digest, ..)| *digest).collect()).await?;
        let found = |(digest, text, outline_of)| Some((blobs.get(&digest)?.clone(), text, outline_of));
        let work = wanted.into_iter().filter_map(found).collect();
        let outline = |(blob, (name, key, credits), outline_of): (Blob, (TextName, DocumentKey, Credits), Outliner)| {
            let outline = outline_of(name.2.as_deref(), &blob.unpack()?);
            Ok((name, (key, outline, credits)))
        };
        Ok(Texts { outlined: view.compute(work, outline).await?.into_iter().collect::<store::Result<_>>()?, files })
    }
}

/// From the line of the revision that set a prerendered field to the line of the repository, and the commit that wrote it.
fn place_in_repository(field: &mut ExplainedField, revisions: &HashMap<(String, u32), Arc<Input>>) {
    let Some(set_by) = &mut field.set_by else { return };
    let revision = revisions.get(&(set_by.document.clone(), set_by.revision));
    // The set of secrets has no provenance of its own.
    let today = (field.source.file.as_deref().unwrap_or_default(), field.source.line, None);
    let (file, line, commit) = revision.and_then(|it| it.prerendered()?.written_at(set_by.line)).unwrap_or(today);
    (set_by.file, set_by.line) = (Some(file.into()), line);
    if let Some(Commit { id, author, subject }) = commit.cloned() {
        let claims = Claims { message: Some(subject), author: Some(author), source: Some(id), withheld: false };
        set_by.by = Byline::new(&Attribution { actor: set_by.by.attribution.actor.clone(), claims }, set_by.by.at);
    }
}
