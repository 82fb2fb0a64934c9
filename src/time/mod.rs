pub struct Time;
pub struct MicroTime;
pub struct Duration;
