//! Get, list and watch.

use futures::stream::{self, BoxStream, StreamExt};
use http::header::ACCEPT_ENCODING;
use k8s_types::WatchEvent;
use k8s_types::api::autoscaling::v1::Scale;
use k8s_types::api::meta::v1::{PartialObjectMetadata, PartialObjectMetadataList};
use kube::Result;
use kube::api::{GetParams, ListParams, WatchParams};

use super::decoders::Setback;
use super::forms::{ONLY_METADATA, ONLY_METADATA_LIST, STREAMED_METADATA, Single, Streamed};
use super::transport::{Events, Items, with_header};
use super::{Api, if_found};
use crate::ListableObject;
use crate::object::Object;

impl<T: Object> Api<T> {
    /// Gets one object.
    pub async fn get(&self, name: &str) -> Result<T> {
        self.get_with(name, &GetParams::default()).await
    }

    /// [`Self::get`] at a resource version.
    pub async fn get_with(&self, name: &str, params: &GetParams) -> Result<T> {
        self.fetch(self.request("get", |url| url.get(name, params)), self.handling.single).await
    }

    /// [`Self::get`], with `None` for an object that does not exist.
    pub async fn get_opt(&self, name: &str) -> Result<Option<T>> {
        if_found(self.get(name).await)
    }

    /// Gets the object through its `status` subresource.
    pub async fn get_status(&self, name: &str) -> Result<T> {
        self.fetch(self.request("get_status", |url| url.get_subresource("status", name)), self.handling.single).await
    }

    /// Gets the `scale` subresource.
    pub async fn get_scale(&self, name: &str) -> Result<Scale> {
        self.fetch(self.request("get_scale", |url| url.get_subresource("scale", name)), Single::OURS).await
    }

    /// Gets only the metadata of one object.
    pub async fn get_metadata(&self, name: &str) -> Result<PartialObjectMetadata> {
        self.get_metadata_with(name, &GetParams::default()).await
    }

    /// [`Self::get_metadata`] at a resource version.
    pub async fn get_metadata_with(&self, name: &str, params: &GetParams) -> Result<PartialObjectMetadata> {
        self.fetch(self.request("get_metadata", |url| url.get(name, params)), ONLY_METADATA).await
    }

    /// [`Self::get_metadata`], with `None` for an object that does not exist.
    pub async fn get_metadata_opt(&self, name: &str) -> Result<Option<PartialObjectMetadata>> {
        if_found(self.get_metadata(name).await)
    }

    /// Lists the objects; with a `limit`, one page of them. If one cannot be decoded, that is the error.
    pub async fn list<Side>(&self, params: &ListParams) -> Result<T::List>
    where
        T: ListableObject<Side>,
    {
        let mut list = self.list_lenient(params).await?;
        match T::undecodable(&mut list).into_iter().next() {
            Some(error) => Err(error),
            None => Ok(list),
        }
    }

    /// [`Self::list`] that leaves out a custom resource that cannot be decoded, and names it in the list's
    /// [`undecodable`](crate::CustomList::undecodable). For a built-in kind the two are the same.
    pub async fn list_lenient<Side>(&self, params: &ListParams) -> Result<T::List>
    where
        T: ListableObject<Side>,
    {
        self.fetch(self.request("list", |url| url.list(params)), T::LIST).await
    }

    /// [`Self::list`] for only the metadata.
    pub async fn list_metadata(&self, params: &ListParams) -> Result<PartialObjectMetadataList> {
        self.fetch(self.request("list_metadata", |url| url.list(params)), ONLY_METADATA_LIST).await
    }

    /// Every object, fetched in pages of the `limit` and decoded one at a time.
    ///
    /// An object that cannot be decoded is an error item, and the stream goes on. Any other error ends it.
    pub fn list_paged(&self, params: &ListParams) -> BoxStream<'static, Result<T>> {
        let pages = Pages::new(self.clone(), params.clone(), self.handling.streamed);
        until_broken(pages, |mut pages| async move { (pages.next().await, pages) })
    }

    /// Watches from a resource version, once; [`watcher`](crate::watcher) also resumes.
    ///
    /// An event that cannot be decoded is an error item, and the stream goes on. Any other error ends it.
    pub async fn watch(
        &self,
        params: &WatchParams,
        version: &str,
    ) -> Result<BoxStream<'static, Result<WatchEvent<T>>>> {
        self.watch_as(params, version, self.handling.streamed).await
    }

    /// [`Self::watch`] for only the metadata.
    pub async fn watch_metadata(
        &self,
        params: &WatchParams,
        version: &str,
    ) -> Result<BoxStream<'static, Result<WatchEvent<PartialObjectMetadata>>>> {
        self.watch_as(params, version, STREAMED_METADATA).await
    }

    async fn watch_as<R: Send + 'static>(
        &self,
        params: &WatchParams,
        version: &str,
        form: Streamed<R>,
    ) -> Result<BoxStream<'static, Result<WatchEvent<R>>>> {
        let events = self.events(params, version, form).await?;
        Ok(until_broken(events, |mut events| async move { (events.next().await, events) }))
    }

    pub(crate) async fn events<R>(&self, params: &WatchParams, version: &str, form: Streamed<R>) -> Result<Events<R>> {
        // Servers compress a watch event by event, and kube's `gzip` feature would read only the first.
        let request = with_header(self.request("watch", |url| url.watch(params, version)), ACCEPT_ENCODING, "identity");
        Ok(self.send(request, form.accept).await?.events(form))
    }
}

fn until_broken<S: Send + 'static, R, F>(source: S, next: fn(S) -> F) -> BoxStream<'static, Result<R>>
where
    F: Future<Output = (std::result::Result<Option<R>, Setback>, S)> + Send + 'static,
{
    let step = move |source: Option<S>| async move {
        let (outcome, source) = next(source?).await;
        let goes_on = !matches!(outcome, Err(Setback::Stream(_)));
        Some((outcome.map_err(Setback::into_error).transpose()?, goes_on.then_some(source)))
    };
    stream::unfold(Some(source), step).boxed()
}

/// The items of a list across its pages, each read as an `R`.
pub(crate) struct Pages<T: 'static, R> {
    api: Api<T>,
    params: ListParams,
    form: Streamed<R>,
    page: Option<Items<R>>,
}

impl<T: Object, R> Pages<T, R> {
    pub(crate) fn new(api: Api<T>, params: ListParams, form: Streamed<R>) -> Self {
        Self { api, params, form, page: None }
    }

    pub(crate) async fn next(&mut self) -> std::result::Result<Option<R>, Setback> {
        loop {
            if let Some(page) = &mut self.page {
                match page.next().await? {
                    None if !page.metadata().continue_.is_empty() => {
                        self.params.continue_token = Some(page.metadata().continue_.to_string());
                    }
                    item => return Ok(item),
                }
            }
            let reply =
                self.api.send(self.api.request("list", |url| url.list(&self.params)), self.form.accept_list).await;
            let mut page = reply.map_err(Setback::Stream)?.items(self.form);
            // A server gives a request a minute, which a slow consumer would use up. A list without pages may be
            // of any size, so that is not held.
            if self.params.limit.is_some_and(|limit| limit > 0) {
                page.receive_all().await.map_err(Setback::Stream)?;
            }
            self.page = Some(page);
        }
    }

    /// After the last item, the version to watch from.
    pub(crate) fn resource_version(&self) -> &str {
        self.page.as_ref().map_or("", |page| &page.metadata().resource_version)
    }
}
