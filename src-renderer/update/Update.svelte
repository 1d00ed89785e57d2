<h2>Update</h2>
