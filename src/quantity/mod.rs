pub struct Quantity;
