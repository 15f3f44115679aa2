# Makes the root of the checkout a package.
