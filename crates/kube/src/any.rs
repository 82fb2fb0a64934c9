//! `AnyObject`, for kinds that are known only at run time.

use std::borrow::Cow;

use k8s_types::api::meta::v1::ObjectMeta;
use k8s_types::{AnyObject, DecodeOptions, Error, Format, KindInfo};
use kube::core::{ApiResource, DynamicResourceScope};

use crate::api::forms::{Outgoing, Single, Streamed, WHOLE, events_in, items_in};
use crate::custom::decode_list;
use crate::object::{Handling, Names};
use crate::{ApiObject, CustomList, ListableObject};

fn text(object: &AnyObject, field: fn(&ObjectMeta) -> &str) -> Cow<'_, str> {
    object.metadata().map_or("", field).into()
}

/// A deletion may be answered with a Status.
fn decode(body: &[u8], options: &DecodeOptions) -> Result<AnyObject, Error> {
    match AnyObject::from_slice_with(body, options)?.downcast() {
        Ok(status) => Err(Error::Status(Box::new(status))),
        Err(object) => Ok(object),
    }
}

impl ApiObject<Self> for AnyObject {
    type Scope = DynamicResourceScope;
    type RunTimeKind = ApiResource;
    type Watched = Self;

    const HANDLING: Handling<Self> = Handling {
        single: Single { accept: WHOLE, decode },
        streamed: Streamed {
            accept: WHOLE,
            accept_list: WHOLE,
            events: events_in,
            items: items_in,
            name: |object| text(object, |it| &it.name),
            version: |object| text(object, |it| &it.resource_version),
            uid: |object| text(object, |it| &it.uid),
            hollow: |_| None,
        },
        outgoing: |object| Outgoing {
            protobuf: object.to_protobuf().ok(),
            lost_in_json: object.list_unknown_fields().into_iter().find(|field| field.format == Format::Protobuf),
            is_ours: true,
        },
        metadata: |object| object.metadata().map_or_else(Cow::default, Cow::Borrowed),
    };

    fn names(kind: &ApiResource) -> Names {
        // Without its struct, a kind's protobuf cannot be read.
        let is_json_only = KindInfo::find(&kind.api_version, &kind.kind).is_none_or(|info| !info.has_protobuf);
        Names { resource: kind.clone(), is_namespaced: false, is_json_only }
    }

    fn into_watched(self) -> Self {
        self
    }
}

impl ListableObject<Self> for AnyObject {
    type List = CustomList<Self>;

    const LIST: Single<CustomList<Self>> = Single { accept: WHOLE, decode: decode_list::<Self, Self> };

    fn listed(list: &CustomList<Self>) -> &[Self] {
        &list.items
    }

    fn undecodable(list: &mut CustomList<Self>) -> Vec<kube::Error> {
        std::mem::take(&mut list.undecodable)
    }
}
