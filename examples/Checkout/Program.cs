using Shop;

var warehouse = new Warehouse(new() { ["kettle"] = 4, ["mug"] = 5 });
var checkout = new Checkout(warehouse);
var order = new Order(1042, [new("kettle", 1, 34.90m), new("mug", 6, 7.50m)]);

var total = await checkout.PlaceAsync(order);
Console.WriteLine($"Order {order.Id} comes to {total}.");
