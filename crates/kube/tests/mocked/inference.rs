//! Code that names a type in only one place, or is generic over our kinds, compiles.

use k8s_types::api::core::v1::Pod;
use k8s_types::{ApiMessage, ListableResource, NamespaceScope, prost};
use k8s_types_kube::{Api, Kube, watcher};
use kube::runtime::reflector::{reflector, store};

use crate::objects::*;
use crate::server::Server;

async fn list_any<T>(client: kube::Client) -> <T as ListableResource>::List
where
    T: k8s_types::Resource<Scope = NamespaceScope>
        + k8s_types::ApiMessage
        + ListableResource<List: ApiMessage + prost::Message>,
{
    let api = Api::<T>::namespaced(client, "shop");
    let _: kube::Api<Kube<T>> = api.to_stock();
    api.list(&Default::default()).await.unwrap()
}

#[tokio::test(start_paused = true)]
async fn the_kind_is_inferred_from_the_store() {
    let server = Server::new([(); 3].map(|()| list("5", &[pod("a", "1")])));
    let (all, events) = (|| server.client.clone(), ["init", "has a", "done"]);
    expect(reflector(store().1, watcher(Api::<Pod>::all(all()), Default::default())), &events).await;
    expect(watcher(Api::<Pod>::all(all()), Default::default()), &events).await;
    assert_eq!(tokio::spawn(list_any::<Pod>(all())).await.unwrap().items, [pod("a", "1")]);
}
