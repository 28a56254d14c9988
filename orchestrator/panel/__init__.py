"""Those who argue and judge."""
