pub struct IntOrString;
