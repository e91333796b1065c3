from django.forms.renderers import TemplatesSetting


class Renderer(TemplatesSetting):
    """Lays out every field the same way: label, control, help, errors."""

    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"
